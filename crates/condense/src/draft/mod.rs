//! The result in the making: the lines that stay, and the gaps where others were cut.
//!
//! Within the client's limit a draft cuts nothing but a known tool's `rows`, and what the user's `fold_at` asks for.
//! Past it, the `fold` chooses among all lines.

mod clip;
mod collect;
mod columns;
mod fold;
mod gap;
mod item;
mod left_out;
mod render;
mod rows;
mod ruled;

use rustc_hash::FxHashMap;

use self::fold::Outcome;
use self::item::{Entry, Item};
use self::left_out::LeftOut;
use crate::credit::Credit;
use crate::delivery::{Condensed, Delivery, TURN_BYTES};
use crate::page::{Position, Rank};
use crate::reader::Reader;
use crate::recognisers;

/// A draft that grows past this is thinned, which keeps memory flat.
const MAX_HELD_BYTES: usize = 4 << 20;
/// Rows are capped only if that saves what one more model turn would cost.
const ROWS_THRESHOLD: usize = rows::CAP_BYTES + TURN_BYTES;

#[derive(Default)]
pub struct Draft {
    items: Vec<Item>,
    held_bytes: usize,
    is_thinned: bool,
    outcome: Outcome,
    left_out: LeftOut,
    /// The last line that a user's rule has passed on.
    last_ruled: u64,
    saved_by: FxHashMap<Credit, isize>,
    pub noise_bytes: usize,
    /// Whether the result must name the log.
    pub is_lossy: bool,
    /// Whether the client would deliver the raw output whole, which is then better than any fold.
    pub raw_fits: bool,
}

impl Draft {
    pub fn add_page(&mut self, reader: &mut Reader, bytes: &[u8], position: Position) {
        self.outcome = Outcome::expected_of(&reader.command);
        let mut entries = Vec::new();
        reader.read(bytes, position, |strand, page| self.collect(strand, page, &mut entries));
        // Strands that were printed side by side go back into the order of the log.
        if !entries.is_sorted_by_key(|entry| entry.first) {
            entries.sort_by_key(|entry| entry.first);
        }
        // Doubling would make this list the largest part of the peak memory.
        self.items.reserve_exact(entries.len());
        entries.into_iter().for_each(|entry| self.push(entry));
        if self.is_too_large() && reader.has_log() && position != Position::Last {
            self.cut_rows(ROWS_THRESHOLD, ROWS_THRESHOLD);
            self.thin();
        }
    }

    /// Cuts what must go, and ends with `log_line` if anything is left out. `regroup_only` names what has backed off.
    pub fn into_result(mut self, delivery: &Delivery, log_line: &str, regroup_only: &[Credit]) -> Option<Condensed> {
        let limits = &delivery.limits;
        let shown = self.remove_shown(delivery);
        let reserved = shown + limits.size(log_line);
        let may_cut = |credit: Credit| !regroup_only.contains(&credit);
        let outcome = if delivery.failed { Outcome::Failure } else { self.outcome };

        if self.row_owner().is_some_and(may_cut) {
            self.cut_rows(ROWS_THRESHOLD, rows::CAP_BYTES - log_line.len().min(1_000));
        }
        if let Some(fold_at) = limits.fold_at.filter(|_| may_cut(Credit::Fold)) {
            self.cut_rows(fold_at, fold_at.min(rows::CAP_BYTES));
            let (unknown, room) = (self.bytes_of(|rank| rank == Rank::Unknown), limits.fold_to.min(fold_at));
            if unknown > fold_at && self.bytes_of(|rank| rank != Rank::Unknown) + room <= limits.whole {
                self.cut(Credit::Fold, |items| {
                    fold::fold_unknown(&items, outcome, limits, room.saturating_sub(reserved))
                });
                self.is_thinned = false;
            }
        }
        let size = limits.size(&render::render(&self.items)) + if self.is_lossy { reserved } else { shown };
        if self.is_thinned || size > limits.whole && !self.raw_fits {
            let room = limits.whole.saturating_sub(reserved);
            self.cut_rows(room, room.min(rows::CAP_BYTES));
            self.cut(Credit::Fold, |items| fold::fold(&items, outcome, limits, reserved));
        }

        let text = render::render(&self.items) + if self.is_lossy { log_line } else { "" };
        limits.fits(&text).then(|| self.result(text))
    }

    pub fn into_lossless_result(mut self, delivery: &Delivery) -> Option<Condensed> {
        self.remove_shown(delivery);
        let text = render::render(&self.items);
        (!self.is_lossy && delivery.limits.fits(&text)).then(|| self.result(text))
    }

    fn result(self, text: String) -> Condensed {
        let best =
            self.saved_by.iter().filter(|(_, saved)| **saved > 0).max_by_key(|(credit, saved)| (**saved, *credit));
        let credit = best.map_or(Credit::Regroup, |(credit, _)| credit.clone());
        let left_out = if self.is_lossy { self.left_out.with_cuts_of(&self.items) } else { Vec::new() };
        Condensed { text, names_log: self.is_lossy, credit, left_out }
    }

    /// Adds an entry, or counts it if it is the last one again, byte for byte.
    fn push(&mut self, entry: Entry) {
        if let Some(Item::Line(last)) = self.items.last_mut()
            && !matches!(entry.rank, Rank::Content | Rank::Row)
            && (last.rank, &last.text, &last.label) == (entry.rank, &entry.text, &entry.label)
        {
            // Empty lines that stood apart, around lines that are gone, are no run.
            last.times += usize::from(!entry.text.is_empty() || entry.first <= last.last + 1);
            last.last = entry.last;
        } else {
            self.held_bytes += entry.held_bytes();
            self.items.push(Item::Line(entry));
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.items.iter().filter_map(Item::entry)
    }

    fn bytes_of(&self, wanted: impl Fn(Rank) -> bool) -> usize {
        self.entries().filter(|entry| wanted(entry.rank)).map(|entry| entry.text.len() + 1).sum()
    }

    /// The recogniser that answers for the cap on rows.
    fn row_owner(&self) -> Option<Credit> {
        self.entries().find(|entry| entry.rank == Rank::Row)?.owner.map(recognisers::credit)
    }

    fn is_too_large(&self) -> bool {
        self.held_bytes > MAX_HELD_BYTES
    }

    fn thin(&mut self) {
        let outcome = self.outcome;
        self.cut(Credit::Fold, |items| fold::thin(&items, outcome));
        self.is_thinned = true;
        self.held_bytes = self.entries().map(Entry::held_bytes).sum();
    }

    /// Takes out the lines that a relay has sent on, and returns their size.
    fn remove_shown(&mut self, delivery: &Delivery) -> usize {
        let (shown, mut size) = (delivery.shown, 0);
        self.items.retain_mut(|item| {
            let Item::Line(entry) = item else { return true };
            let seen =
                shown.partition_point(|line| *line <= entry.last) - shown.partition_point(|line| *line < entry.first);
            if entry.is_verbatim && seen > 0 {
                let seen = seen.min(entry.times);
                size += seen * (delivery.limits.size(&entry.text) + 1);
                entry.times -= seen;
            }
            entry.times > 0
        });
        size
    }

    /// Caps the rows at `cap` bytes if they take more than `threshold`.
    fn cut_rows(&mut self, threshold: usize, cap: usize) {
        let was_capped = self.items.iter().any(|item| matches!(item, Item::Gap(gap) if gap.has_rows));
        if rows::bytes(&self.items) > if was_capped { cap } else { threshold } {
            self.cut(self.row_owner().unwrap_or(Credit::Fold), |items| rows::cap(items, cap));
        }
    }

    /// Applies a step that leaves content out, and gives `credit` what it saves.
    fn cut(&mut self, credit: Credit, step: impl FnOnce(Vec<Item>) -> Vec<Item>) {
        let before = self.bytes_of(|_| true);
        self.items = step(std::mem::take(&mut self.items));
        *self.saved_by.entry(credit).or_default() += before as isize - self.bytes_of(|_| true) as isize;
        self.is_lossy |= self.items.iter().any(|item| item.entry().is_none_or(|entry| entry.is_clipped));
    }
}
