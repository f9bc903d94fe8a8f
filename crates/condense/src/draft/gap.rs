//! What a result says in place of lines that were cut: their range in the log, and for rows their paths.

use std::collections::BTreeMap;
use std::fmt;

use super::Item;
use crate::page::Rank;
use crate::text::scan::{common_folder, counted};

/// The most that the count by path may take.
pub const TALLY_BYTES: usize = 1_500;
const MAX_PATHS_HELD: usize = 2_000;
const MAX_PATHS_SHOWN: usize = 50;

#[derive(Clone, Debug)]
pub struct Gap {
    first: u64,
    last: u64,
    has_rows: bool,
    rows_by_path: BTreeMap<String, usize>,
    rows_elsewhere: usize,
}

impl From<Item> for Gap {
    fn from(item: Item) -> Self {
        let mut gap =
            Self { first: u64::MAX, last: 0, has_rows: false, rows_by_path: BTreeMap::new(), rows_elsewhere: 0 };
        gap.absorb(item);
        gap
    }
}

impl Gap {
    pub fn absorb(&mut self, item: Item) {
        let (first, last) = match item {
            Item::Line(entry) => {
                self.has_rows |= entry.rank == Rank::Row;
                let rows = entry.group.tally.map_or(1, |(path, rows)| {
                    self.count(&path, rows);
                    rows as u64
                });
                (entry.first, entry.last.max(entry.first + rows - 1))
            }
            Item::Gap(gap) => {
                self.has_rows |= gap.has_rows;
                self.rows_elsewhere += gap.rows_elsewhere;
                gap.rows_by_path.iter().for_each(|(path, rows)| self.count(path, *rows));
                (gap.first, gap.last)
            }
        };
        (self.first, self.last) = (self.first.min(first), self.last.max(last));
    }

    pub fn counts_rows(&self) -> bool {
        self.has_rows
    }

    /// Gives up the count by path, where even that does not fit.
    pub fn forget_paths(&mut self) {
        self.rows_by_path.clear();
    }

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

    fn write_tally(mut self, out: &mut fmt::Formatter) -> fmt::Result {
        self.coarsen(MAX_PATHS_SHOWN);
        let folder = common_folder(self.rows_by_path.keys().map(|path| path.trim_end_matches('/')));
        let folder = if folder.len() > 200 { "" } else { folder };
        let mut tally = if folder.is_empty() { String::from("of them:") } else { format!("of them, in {folder}:") };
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
        if self.rows_by_path.is_empty() { Ok(()) } else { self.clone().write_tally(out) }
    }
}
