//! The result in the making: the lines that stay, and the gaps where others were cut.

mod fold;
mod gap;
mod render;
mod rows;
mod ruled;
mod shapes;

use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::gap::Gap;
use crate::page::{Fate, Group, Owner, Page, Rank};
use crate::reader::Reader;
use crate::text::scan::is_blank;
use crate::text::streams::{Label, STAMP_BYTES, Stream};
use crate::{Condensed, Delivery, FOLD, Options, REGROUP, TURN_BYTES, recognisers};

/// A draft that grows past this is thinned, which keeps memory flat.
const MAX_HELD_BYTES: usize = 4 << 20;

#[derive(Clone, Debug)]
struct Entry {
    text: String,
    rank: Rank,
    /// The log lines that it stands for.
    first: u64,
    last: u64,
    times: usize,
    /// Whether it is the log's line as it was, which a relay may already have shown.
    is_verbatim: bool,
    owner: Option<Owner>,
    label: Rc<Label>,
    group: Group,
}

#[derive(Clone, Debug)]
enum Item {
    Line(Entry),
    Gap(Gap),
}

impl Item {
    fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Line(entry) => Some(entry),
            Self::Gap(_) => None,
        }
    }
}

#[derive(Default)]
pub struct Draft {
    items: Vec<Item>,
    held_bytes: usize,
    is_thinned: bool,
    /// Whether a final grep chose these lines, which are then alike on purpose.
    is_selected: bool,
    saved_by: FxHashMap<&'static str, isize>,
    pub noise_bytes: usize,
    /// Whether the result must name the log.
    pub is_lossy: bool,
}

impl Draft {
    pub fn add_page(&mut self, reader: &mut Reader, bytes: &[u8], is_last: bool, has_log: bool) {
        self.is_selected = reader.command.selects_lines();
        let mut entries = Vec::new();
        reader.read(bytes, is_last, has_log, |stream, page| self.collect(stream, page, &mut entries));
        entries.sort_by_key(|entry| entry.first);
        entries.into_iter().for_each(|entry| self.push(entry));
        if self.held_bytes > MAX_HELD_BYTES && has_log {
            self.cut_rows(rows::CAP_BYTES + TURN_BYTES, rows::CAP_BYTES + TURN_BYTES);
            self.thin();
        }
    }

    /// Cuts what must go, and ends with `log_line` if anything is left out.
    pub fn into_result(mut self, delivery: &Delivery, log_line: &str, options: &Options) -> Option<Condensed> {
        let limits = delivery.limits;
        let shown_bytes = self.remove_shown(delivery.shown);
        let room = limits.whole.saturating_sub(log_line.len() + shown_bytes);
        let allowed = |name: &str| !options.has_backed_off(name);

        if self.row_owner().is_some_and(allowed) {
            self.cut_rows(rows::CAP_BYTES + TURN_BYTES, rows::CAP_BYTES - log_line.len().min(1_000));
        }
        let fold_at = limits.fold_at.filter(|_| allowed(FOLD)).unwrap_or(usize::MAX);
        self.cut_rows(fold_at, fold_at.min(rows::CAP_BYTES));

        let room_without_cut = if self.is_lossy { room } else { room + log_line.len() };
        let overflows = self.is_thinned || render::render(&self.items).len() > room_without_cut;
        if overflows || self.bytes_of(Rank::Unknown) > fold_at {
            // Of content that is far too long the agent needs the log anyway, so a start and an outline will do.
            let room = if self.bytes_of(Rank::Content) > 2 * room { room.min(rows::CAP_BYTES) } else { room };
            self.cut_rows(room, room.min(rows::CAP_BYTES));
            let unknown = limits.fold_to.min(fold_at).saturating_sub(log_line.len() + shown_bytes);
            let may_stretch = fold_at == usize::MAX;
            self.cut(FOLD, |items| fold::fold_to_fit(&items, room, unknown, may_stretch));
        } else if allowed(FOLD) && !self.is_selected && self.bytes_of(Rank::Unknown) > TURN_BYTES {
            self.cut(FOLD, |items| fold::fold_repeats(items, TURN_BYTES + log_line.len()));
        }

        let mut text = render::render(&self.items);
        if self.is_lossy {
            text.push_str(log_line);
        }
        (text.len() <= limits.whole).then(|| self.result(text))
    }

    pub fn into_lossless_result(mut self, delivery: &Delivery) -> Option<Condensed> {
        self.remove_shown(delivery.shown);
        let text = render::render(&self.items);
        (!self.is_lossy && text.len() <= delivery.limits.whole).then(|| self.result(text))
    }

    fn result(&self, text: String) -> Condensed {
        let best = self.saved_by.iter().filter(|(_, saved)| **saved > 0).max_by_key(|(name, saved)| (**saved, **name));
        Condensed { text, names_log: self.is_lossy, recogniser: best.map_or(REGROUP, |(name, _)| name).to_owned() }
    }

    /// Turns a marked page into entries.
    fn collect(&mut self, stream: &Stream, page: &Page, entries: &mut Vec<Entry>) {
        let label = Rc::new(stream.label.clone());
        let mut saved = vec![0; recognisers::all().count()];
        let mut additions = page.take_additions().into_iter().peekable();
        let entry = |index: usize, text, rank, owner, group| {
            let number = stream.lines.get(index).or(stream.lines.last()).map_or(0, |line| line.number);
            Entry {
                text,
                rank,
                first: number,
                last: number,
                times: 1,
                is_verbatim: false,
                owner,
                label: label.clone(),
                group,
            }
        };
        for index in 0..=page.len() {
            while let Some(added) = additions.next_if(|added| added.before == index) {
                saved[usize::from(added.owner)] -= added.text.len() as isize + 1;
                entries.push(entry(index, added.text, added.rank, Some(added.owner), added.group));
            }
            let Some(line) = stream.lines.get(index) else { break };
            let (rank, owner) = match page.fate(index) {
                Fate::Open if is_blank(line.text) && borders_noise(page, index) => continue,
                Fate::Open => (Rank::Unknown, None),
                Fate::Kept(rank) => (rank, Some(page.owner(index))),
                fate @ (Fate::Merged | Fate::Noise) => {
                    saved[usize::from(page.owner(index))] += line.text.len() as isize + 1;
                    if fate == Fate::Noise {
                        self.noise_bytes += line.text.len() + 1;
                        self.is_lossy = true;
                    }
                    continue;
                }
            };
            let text = match rank {
                Rank::Content | Rank::Row => [line.text, if line.crlf { "\r" } else { "" }].concat(),
                _ => line.text.trim_end().to_owned(),
            };
            entries.push(Entry { is_verbatim: true, ..entry(index, text, rank, owner, Group::default()) });
        }
        if stream.lost_stamps {
            *self.saved_by.entry(recognisers::CI_LOGS).or_default() +=
                (page.len() * (STAMP_BYTES + label.job.len())) as isize;
        }
        for (recogniser, saved) in recognisers::all().zip(saved).filter(|(_, saved)| *saved != 0) {
            *self.saved_by.entry(recogniser.name).or_default() += saved;
        }
    }

    fn push(&mut self, entry: Entry) {
        if let Some(Item::Line(last)) = self.items.last_mut()
            && !matches!(entry.rank, Rank::Content | Rank::Row)
            && (last.rank, &last.text, &last.label) == (entry.rank, &entry.text, &entry.label)
        {
            last.times += 1;
            last.last = entry.last;
        } else {
            self.held_bytes += entry.held_bytes();
            self.items.push(Item::Line(entry));
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.items.iter().filter_map(Item::entry)
    }

    fn bytes_of(&self, rank: Rank) -> usize {
        self.entries().filter(|entry| entry.rank == rank).map(|entry| entry.text.len() + 1).sum()
    }

    /// The recogniser that answers for the cap on rows.
    fn row_owner(&self) -> Option<&'static str> {
        self.entries().find(|entry| entry.rank == Rank::Row)?.owner.map(recognisers::name)
    }

    /// Folds a draft that has grown past what may be held.
    fn thin(&mut self) {
        self.cut(FOLD, |items| fold::fold(items, &fold::Budget::WHILE_STREAMING));
        self.is_thinned = true;
        self.held_bytes = self.entries().map(Entry::held_bytes).sum();
    }

    /// Takes out the lines that a relay has sent on, and returns their size.
    fn remove_shown(&mut self, shown: &[u64]) -> usize {
        let mut shown_bytes = 0;
        self.items.retain_mut(|item| {
            let Item::Line(entry) = item else { return true };
            let seen =
                shown.partition_point(|line| *line <= entry.last) - shown.partition_point(|line| *line < entry.first);
            let seen = if entry.is_verbatim { seen.min(entry.times) } else { 0 };
            shown_bytes += seen * (entry.text.len() + 1);
            entry.times -= seen;
            entry.times > 0
        });
        shown_bytes
    }

    /// Caps the rows at `cap` bytes if they take more than `threshold`.
    fn cut_rows(&mut self, threshold: usize, cap: usize) {
        let was_capped = self.items.iter().any(|item| matches!(item, Item::Gap(gap) if gap.counts_rows()));
        if rows::bytes(&self.items) > if was_capped { cap } else { threshold } {
            self.cut(self.row_owner().unwrap_or(FOLD), |items| rows::cap(items, cap));
        }
    }

    /// Applies a step that leaves content out, and credits `name` with what it saves.
    fn cut(&mut self, name: &'static str, step: impl FnOnce(Vec<Item>) -> Vec<Item>) {
        let size = |items: &[Item]| items.iter().map(render::cost).sum::<usize>() as isize;
        let before = size(&self.items);
        self.items = step(std::mem::take(&mut self.items));
        let saved = before - size(&self.items);
        *self.saved_by.entry(name).or_default() += saved;
        self.is_lossy |= saved != 0 || self.items.iter().any(|item| matches!(item, Item::Gap(_)));
    }
}

impl Entry {
    fn held_bytes(&self) -> usize {
        size_of::<Item>() + self.text.len()
    }
}

/// A blank line next to noise separated something that is no longer there.
fn borders_noise(page: &Page, index: usize) -> bool {
    let is_noise = |at: usize| at < page.len() && page.fate(at) == Fate::Noise;
    index > 0 && is_noise(index - 1) || is_noise(index + 1)
}

/// Replaces the items that are not `kept` by gaps.
fn with_gaps(items: Vec<Item>, kept: &[bool]) -> Vec<Item> {
    let mut result: Vec<Item> = Vec::new();
    for (item, kept) in items.into_iter().zip(kept) {
        match (result.last_mut(), item) {
            (_, item @ Item::Line(_)) if *kept => result.push(item),
            (Some(Item::Gap(gap)), item) => gap.absorb(item),
            (_, item) => result.push(Item::Gap(Gap::from(item))),
        }
    }
    result
}
