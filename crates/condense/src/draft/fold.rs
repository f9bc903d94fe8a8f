//! Chooses what stays when not everything can: the true end, the start, names before causes before detail, and of
//! unknown lines the rare ones.

use super::shapes::{self, Rarity};
use super::{Entry, Item, render, with_gaps};
use crate::page::Rank;

/// A shape with no more lines than this is rare; the bar is lower for one that raises an alarm.
const RARE: usize = 8;
const RARE_ALARM: usize = 80;
/// A shape needs this many lines to be folded in output that the client would deliver whole.
const REPEATING: usize = 25;
/// The lines after an alarm often hold its values or its trace.
const LINES_AFTER_ALARM: usize = 8;
const MIN_LINE_BYTES: usize = 500;
/// How far distinct alarms may stretch a fold: as far as a client shows any failure.
const STRETCHED_BYTES: usize = 9_000;

pub struct Budget {
    total: usize,
    /// The part of `total` for unknown lines, and for those of them that raise an alarm.
    unknown: usize,
    alarms: usize,
    /// How many lines of a common shape each end may hold.
    common_at_ends: usize,
}

impl Budget {
    /// Leaves far more than any result needs, for a later fold to choose from.
    pub const WHILE_STREAMING: Self = Self { total: 400_000, unknown: 200_000, alarms: 250_000, common_at_ends: 200 };
}

/// Folds until the rendered items take `total` bytes at most, of which unknown lines take `unknown`.
pub fn fold_to_fit(items: &[Item], total: usize, unknown: usize, may_stretch: bool) -> Vec<Item> {
    let alarms = if may_stretch { unknown.max(STRETCHED_BYTES) } else { unknown };
    let mut budget = Budget { total, unknown: unknown.min(total), alarms, common_at_ends: 5 };
    loop {
        let mut folded = fold(items.to_vec(), &budget);
        // Headings and labels are only known once rendered.
        let excess = render::render(&folded).len().saturating_sub(total);
        if excess == 0 {
            return folded;
        }
        if budget.total == 0 {
            folded.iter_mut().for_each(Item::forget_paths);
            return folded;
        }
        budget.total = budget.total.saturating_sub(excess.clamp(total / 20 + 1, total / 4 + 1));
        budget.unknown = budget.unknown.min(budget.total);
    }
}

pub fn fold(mut items: Vec<Item>, budget: &Budget) -> Vec<Item> {
    let longest =
        MIN_LINE_BYTES.max(budget.unknown.saturating_sub(100) / items.len().max(1)).min(budget.unknown.max(100));
    let overflows = items
        .iter()
        .filter(|item| item.entry().is_some_and(|e| e.rank != Rank::Unknown))
        .map(render::cost)
        .sum::<usize>()
        > budget.total;
    for item in &mut items {
        match item {
            Item::Line(entry) if entry.rank == Rank::Unknown => entry.clip(longest),
            Item::Line(entry) if overflows => entry.clip(longest.max(budget.total / 3)),
            _ => {}
        }
    }
    let mut choice = Choice::new(&items, budget);
    choice.choose();
    let kept = choice.kept;
    with_gaps(items, &kept)
}

/// Folds only the unknown lines of shapes that repeat, and only if that saves `min_saved` bytes.
pub fn fold_repeats(items: Vec<Item>, min_saved: usize) -> Vec<Item> {
    const AT_ENDS: usize = 5;
    let rarities = rarities(&items);
    let repeats = |at: usize| {
        let shape = rarities[at].strict;
        shape.count >= REPEATING && shape.earlier >= 2 && shape.earlier + 1 < shape.count
    };
    let mut kept = vec![true; items.len()];
    let (mut saved, mut start) = (0, AT_ENDS);
    let end = items.len().saturating_sub(AT_ENDS);
    while start < end {
        let run = start..(start..end).find(|at| !repeats(*at)).unwrap_or(end);
        let bytes: usize = items[run.clone()].iter().map(render::cost).sum();
        start = run.end + 1;
        if bytes > 2 * render::GAP_BYTES {
            saved += bytes - render::GAP_BYTES;
            kept[run].fill(false);
        }
    }
    if saved >= min_saved { with_gaps(items, &kept) } else { items }
}

/// The rarity of each item; the default for all but unknown lines.
fn rarities(items: &[Item]) -> Vec<Rarity> {
    let unknown = || items.iter().map(|item| item.entry().filter(|entry| entry.rank == Rank::Unknown));
    let texts: Vec<&str> = unknown().flatten().map(|entry| entry.text.as_str()).collect();
    let mut found = shapes::rarities(&texts).into_iter();
    unknown().map(|entry| entry.and_then(|_| found.next()).unwrap_or_default()).collect()
}

struct Choice<'a> {
    items: &'a [Item],
    budget: &'a Budget,
    rarities: Vec<Rarity>,
    kept: Vec<bool>,
    spent: usize,
    spent_on_unknown: usize,
}

impl<'a> Choice<'a> {
    fn new(items: &'a [Item], budget: &'a Budget) -> Self {
        let (rarities, kept) = (rarities(items), vec![false; items.len()]);
        Self { items, budget, rarities, kept, spent: render::GAP_BYTES, spent_on_unknown: render::GAP_BYTES }
    }

    fn choose(&mut self) {
        let Budget { unknown, alarms: stretched, .. } = *self.budget;
        let all = 0..self.items.len();
        self.take_end(all.clone().rev(), unknown / 4);
        self.take_end(all.clone(), unknown / 6);

        let alarms = self.alarms();
        self.take_each(&alarms, self.spent_on_unknown + unknown / 4);
        self.take_each(&self.ranked(Rank::Name), 0);
        let (distinct_causes, repeated_causes) = self.distinct_first(Rank::Cause);
        self.take_each(&distinct_causes, 0);
        self.take_each(&alarms, stretched);
        self.take_each(&repeated_causes, 0);
        for rank in [Rank::Row, Rank::Content] {
            self.ranked(rank).into_iter().all(|at| self.take(at, 0));
        }
        let (distinct_details, repeated_details) = self.distinct_first(Rank::Detail);
        self.take_each(&distinct_details, 0);
        self.take_each(&self.rare(), unknown);
        self.take_each(&repeated_details, 0);

        // What room is left goes to the ends, for as long as they say something new.
        let half = self.spent_on_unknown + unknown.saturating_sub(self.spent_on_unknown) / 2;
        self.extend(all.clone().rev(), half);
        self.extend(all.clone(), unknown);
        for at in all {
            // A line that is shorter than the gap in its place.
            if !self.kept[at] && self.price(at) <= 0 {
                self.take(at, usize::MAX);
            }
        }
    }

    fn entry(&self, at: usize) -> Option<&'a Entry> {
        self.items[at].entry()
    }

    fn ranked(&self, rank: Rank) -> Vec<usize> {
        (0..self.items.len()).filter(|at| self.entry(*at).is_some_and(|entry| entry.rank == rank)).collect()
    }

    /// The lines of a rank whose text is new, and the others.
    fn distinct_first(&self, rank: Rank) -> (Vec<usize>, Vec<usize>) {
        let mut seen = rustc_hash::FxHashSet::default();
        self.ranked(rank).into_iter().partition(|at| seen.insert(self.entry(*at).map(|entry| &entry.text)))
    }

    /// Rare lines that raise an alarm, and the first of each common shape that does, with the rare lines around them.
    fn alarms(&self) -> Vec<usize> {
        let is_rare = |at: &usize| self.rarities.get(*at).is_some_and(|r| (1..=RARE).contains(&r.loose.count));
        let mut alarms = self.ranked(Rank::Unknown);
        alarms.retain(|at| {
            let Rarity { loose, has_alarm, .. } = self.rarities[*at];
            has_alarm && (loose.count <= RARE_ALARM || loose.earlier == 0)
        });
        alarms.sort_by_key(|at| (self.rarities[*at].strict.earlier, self.distance_from_ends(*at)));
        let around = alarms.iter().flat_map(|at| {
            let before = (at.saturating_sub(2)..*at).rev().take_while(is_rare);
            (at + 1..=at + LINES_AFTER_ALARM).take_while(is_rare).chain(before)
        });
        alarms.iter().copied().chain(around).collect()
    }

    /// The rarest first: every line of a rare shape, and the first of each other shape.
    fn rare(&self) -> Vec<usize> {
        let mut rare = self.ranked(Rank::Unknown);
        rare.retain(|at| {
            let Rarity { loose, strict, has_alarm } = self.rarities[*at];
            let is_news = loose.count <= RARE || loose.earlier == 0 || has_alarm && strict.count <= RARE_ALARM;
            is_news && self.entry(*at).is_some_and(|entry| !entry.text.is_empty())
        });
        rare.sort_by_key(|at| (self.rarities[*at].loose.count, self.distance_from_ends(*at)));
        rare
    }

    /// The end counts for more: that is where a run says how it went.
    fn distance_from_ends(&self, at: usize) -> usize {
        (2 * at).min(self.items.len() - at)
    }

    fn take_end(&mut self, order: impl Iterator<Item = usize>, bytes: usize) {
        let (limit, mut common) = (self.spent + bytes, 0);
        for (taken, at) in order.enumerate() {
            common += usize::from(self.rarities[at].loose.count > RARE);
            let is_enough = common > self.budget.common_at_ends || self.spent + render::cost(&self.items[at]) > limit;
            if taken > 0 && is_enough || !self.take(at, usize::MAX) {
                break;
            }
        }
    }

    fn extend(&mut self, order: impl Iterator<Item = usize>, unknown_limit: usize) {
        for at in order {
            let is_new =
                self.rarities[at].strict.count <= RARE || self.entry(at).is_some_and(|entry| entry.text.len() < 4);
            if !(self.kept[at] || is_new && self.take(at, unknown_limit)) {
                break;
            }
        }
    }

    fn take_each(&mut self, order: &[usize], unknown_limit: usize) {
        order.iter().for_each(|at| _ = self.take(*at, unknown_limit));
    }

    /// What keeping a line adds: its own size, and a gap if it splits one, less a gap if it fills one.
    fn price(&self, at: usize) -> isize {
        let is_gap = |neighbour: Option<usize>| neighbour.and_then(|at| self.kept.get(at)).is_some_and(|kept| !kept);
        let gaps = isize::from(is_gap(at.checked_sub(1))) + isize::from(is_gap(Some(at + 1))) - 1;
        render::cost(&self.items[at]) as isize + gaps * render::GAP_BYTES as isize
    }

    /// Keeps a line if it fits, and returns whether it is now kept.
    fn take(&mut self, at: usize, unknown_limit: usize) -> bool {
        let Some(entry) = self.entry(at).filter(|_| !self.kept[at]) else { return self.kept[at] };
        let price = self.price(at);
        let spent = self.spent.saturating_add_signed(price);
        let on_unknown =
            self.spent_on_unknown.saturating_add_signed(if entry.rank == Rank::Unknown { price } else { 0 });
        if price > 0 && (spent > self.budget.total || entry.rank == Rank::Unknown && on_unknown > unknown_limit) {
            return false;
        }
        (self.kept[at], self.spent, self.spent_on_unknown) = (true, spent, on_unknown);
        true
    }
}

impl Item {
    fn forget_paths(&mut self) {
        if let Self::Gap(gap) = self {
            gap.forget_paths();
        }
    }
}

impl Entry {
    /// Cuts the middle out of a line longer than `bytes`.
    pub(super) fn clip(&mut self, bytes: usize) {
        const MARK_BYTES: usize = 40;
        if self.text.len() > bytes.max(2 * MARK_BYTES) {
            let room = bytes.saturating_sub(MARK_BYTES);
            let start = &self.text[..self.text.floor_char_boundary(room - room / 3)];
            let end = &self.text[self.text.ceil_char_boundary(self.text.len() - room / 3)..];
            // Half a word or number reads as another one.
            let (start, end) = (
                unless_far_shorter(start.trim_end_matches(char::is_alphanumeric), start),
                unless_far_shorter(end.trim_start_matches(char::is_alphanumeric), end),
            );
            self.text = format!("{start} [middle of line {} left out] {end}", self.first);
        }
    }
}

fn unless_far_shorter<'a>(trimmed: &'a str, text: &'a str) -> &'a str {
    const LONGEST_WORD: usize = 64;
    if text.len() - trimmed.len() <= LONGEST_WORD { trimmed } else { text }
}
