//! The cap on listings, searches and tables: the first rows and the last stay, and the rest are counted.

use super::gap::TALLY_BYTES;
use super::{Entry, Item, render, with_gaps};
use crate::page::Rank;

pub const CAP_BYTES: usize = 10_000;
/// A longer row, such as a hit in a minified file, would use up the cap alone.
const MAX_ROW_BYTES: usize = 1_000;

/// Each row's index and size, with its heading where that is new.
fn sizes<'a>(items: &'a [Item]) -> Vec<(usize, usize)> {
    let mut heading = "";
    let rows = items.iter().enumerate().filter_map(|(index, item)| Some((index, item.entry()?)));
    let size = |(index, row): (usize, &'a Entry)| {
        let above = std::mem::replace(&mut heading, row.group.heading.as_deref().unwrap_or(""));
        (index, row.text.len() + 1 + render::new_lines(above, heading).map(|line| line.len() + 1).sum::<usize>())
    };
    rows.filter(|(_, entry)| entry.rank == Rank::Row).map(size).collect()
}

pub fn bytes(items: &[Item]) -> usize {
    sizes(items).iter().map(|(_, size)| size).sum()
}

pub fn cap(mut items: Vec<Item>, cap: usize) -> Vec<Item> {
    for item in &mut items {
        if let Item::Line(row @ Entry { rank: Rank::Row, .. }) = item {
            row.clip(MAX_ROW_BYTES);
        }
    }
    let rows = sizes(&items);
    if rows.iter().map(|(_, size)| size).sum::<usize>() <= cap {
        return items;
    }
    let room = cap - (TALLY_BYTES + 200).min(cap / 2);
    // A sorted listing has what matters at one end or the other.
    let head = how_many_fit(rows.iter(), room - room / 10);
    let tail = how_many_fit(rows[head..].iter().rev(), room / 10);
    let cut = &rows[head..rows.len() - tail];
    let mut kept = vec![true; items.len()];
    cut.iter().for_each(|(index, _)| kept[*index] = false);
    if let (Some((first, _)), Some((last, _))) = (cut.first(), cut.last()) {
        (*first..*last)
            .filter(|at| items[*at].entry().is_some_and(|e| e.text.is_empty()))
            .for_each(|at| kept[at] = false);
    }
    with_gaps(items, &kept)
}

fn how_many_fit<'a>(rows: impl Iterator<Item = &'a (usize, usize)>, room: usize) -> usize {
    let mut used = 0;
    rows.take_while(|(_, size)| {
        used += size;
        used <= room
    })
    .count()
}
