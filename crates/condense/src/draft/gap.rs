//! What a result says in place of lines that were cut: their range in the log, and for rows their paths.

use std::collections::BTreeMap;
use std::fmt;

use super::{Entry, Item};
use crate::page::Rank;
use crate::text::scan::{common_folder, counted};

/// The most that the count by path may take.
pub const TALLY_BYTES: usize = 1_500;
const MAX_PATHS_HELD: usize = 2_000;
const MAX_PATHS_SHOWN: usize = 50;

#[derive(Clone, Debug)]
pub struct Gap {
    pub first: u64,
    pub last: u64,
    pub has_rows: bool,
    pub has_reordered: bool,
    tally: Tally,
}

/// Rows that were cut, by path. One gap holds it for all, so that many gaps cost no more than one.
#[derive(Clone, Debug, Default)]
struct Tally {
    rows_by_path: BTreeMap<String, usize>,
    rows_elsewhere: usize,
    spans_gaps: bool,
}

/// About what a gap's line takes among these items.
pub fn size(items: &[Item]) -> usize {
    let lines = items.last().map_or(0, Item::last_line);
    "[10 lines left out: -]\n".len() + 2 * (lines.max(1).ilog10() as usize + 1)
}

/// The entries that `keep` returns, and gaps in place of all else.
pub fn with_gaps(items: &[Item], mut keep: impl FnMut(usize, &Entry) -> Option<Entry>) -> Vec<Item> {
    let (mut result, mut tally) = (Vec::new(), Tally::default());
    for (at, item) in items.iter().enumerate() {
        if let Some(entry) = item.entry().and_then(|entry| keep(at, entry)) {
            result.push(Item::Line(entry));
            continue;
        }
        let cut = Gap::in_place_of(item, &mut tally);
        match result.last_mut() {
            Some(Item::Gap(gap)) => gap.absorb(&cut),
            _ => result.push(Item::Gap(cut)),
        }
    }
    let mut with_rows = gaps(&mut result).filter(|gap| gap.has_rows);
    if let Some(last) = with_rows.next_back() {
        last.tally = Tally { spans_gaps: with_rows.next().is_some(), ..tally };
    }
    drop(with_rows);
    result
}

/// Gives up the count by path, where even that does not fit.
pub fn forget_paths(items: &mut [Item]) {
    gaps(items).for_each(|gap| gap.tally = Tally::default());
}

fn gaps(items: &mut [Item]) -> impl DoubleEndedIterator<Item = &mut Gap> {
    items.iter_mut().filter_map(|item| if let Item::Gap(gap) = item { Some(gap) } else { None })
}

impl Gap {
    /// Also counts the item's rows in `tally`.
    fn in_place_of(item: &Item, tally: &mut Tally) -> Self {
        match item {
            Item::Line(entry) => {
                let rows = entry.group.tally.as_ref().map_or(1, |(path, rows)| {
                    tally.count(path, *rows);
                    *rows as u64
                });
                let (first, last) = (entry.first, entry.last.max(entry.first + rows - 1));
                let (has_rows, has_reordered) = (entry.rank == Rank::Row, entry.is_reordered());
                Self { first, last, has_rows, has_reordered, tally: Tally::default() }
            }
            Item::Gap(gap) => {
                tally.rows_elsewhere += gap.tally.rows_elsewhere;
                gap.tally.rows_by_path.iter().for_each(|(path, rows)| tally.count(path, *rows));
                Self { tally: Tally::default(), ..*gap }
            }
        }
    }

    fn absorb(&mut self, next: &Self) {
        (self.first, self.last) = (self.first.min(next.first), self.last.max(next.last));
        self.has_rows |= next.has_rows;
        self.has_reordered |= next.has_reordered;
    }
}

impl Tally {
    fn count(&mut self, path: &str, rows: usize) {
        match self.rows_by_path.get_mut(path) {
            Some(count) => *count += rows,
            None => _ = self.rows_by_path.insert(path.to_owned(), rows),
        }
        if self.rows_by_path.len() > MAX_PATHS_HELD {
            self.coarsen(MAX_PATHS_HELD / 2);
        }
    }

    /// Counts by folder instead of by file, deepest first, and then keeps the `most` largest counts.
    fn coarsen(&mut self, most: usize) {
        let depth = |path: &str| path.trim_end_matches('/').matches('/').count();
        let floor = common_folder(self.rows_by_path.keys().map(String::as_str)).matches('/').count();
        while self.rows_by_path.len() > most {
            let deepest = self.rows_by_path.keys().map(|path| depth(path)).max().unwrap_or(0);
            if deepest <= floor {
                break;
            }
            let level = deepest.min(floor + 16);
            for (mut path, rows) in std::mem::take(&mut self.rows_by_path) {
                if let Some((slash, _)) = path.match_indices('/').nth(level - 1) {
                    path.truncate(slash + 1);
                }
                *self.rows_by_path.entry(path).or_default() += rows;
            }
        }
        let mut counts: Vec<_> = std::mem::take(&mut self.rows_by_path).into_iter().collect();
        counts.sort_by_key(|(_, rows)| std::cmp::Reverse(*rows));
        self.rows_elsewhere += counts.iter().skip(most).map(|(_, rows)| rows).sum::<usize>();
        self.rows_by_path = counts.into_iter().take(most).collect();
    }

    fn write(mut self, out: &mut fmt::Formatter) -> fmt::Result {
        self.coarsen(MAX_PATHS_SHOWN);
        let folder = common_folder(self.rows_by_path.keys().map(|path| path.trim_end_matches('/')));
        let folder = if folder.len() > 200 { "" } else { folder };
        let whose = if self.spans_gaps { "of all rows left out" } else { "of them" };
        let mut tally = if folder.is_empty() { format!("{whose}:") } else { format!("{whose}, in {folder}:") };
        for (path, rows) in &self.rows_by_path {
            let part = format!(" {} {rows},", &path[folder.len()..]);
            match tally.len() + part.len() < TALLY_BYTES - 100 {
                true => tally.push_str(&part),
                false => self.rows_elsewhere += rows,
            }
        }
        if self.rows_elsewhere > 0 {
            tally.push_str(&format!(" elsewhere {}", self.rows_elsewhere));
        }
        write!(out, "\n[{}]", tally.trim_end_matches(','))
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let lines = counted((self.last - self.first + 1) as usize, "line");
        write!(out, "[{lines} left out: {}-{}]", self.first, self.last)?;
        if self.tally.rows_by_path.is_empty() { Ok(()) } else { self.tally.clone().write(out) }
    }
}
