//! The cap on listings, searches and tables: the first rows, the last and the odd ones stay, and the rest are counted.

use super::gap::{self, TALLY_BYTES};
use super::{Entry, Item, columns, render};
use crate::page::Rank;

pub const CAP_BYTES: usize = 10_000;
/// A longer row, such as a hit in a minified file, would use up the cap alone.
const MAX_ROW_BYTES: usize = 1_000;
/// The parts of the cap, in percent, for the rows that stand out and for the last ones. The first rows get the rest.
const ODD_SHARE: usize = 35;
const TAIL_SHARE: usize = 10;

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
    let mut kept = vec![true; items.len()];
    rows.iter().for_each(|(index, _)| kept[*index] = false);
    // A sorted listing has what matters at one end or the other.
    let tail = how_many_fit(rows.iter().rev(), room * TAIL_SHARE / 100);
    rows[rows.len() - tail..].iter().for_each(|(index, _)| kept[*index] = true);
    let spent = keep_odd_rows(&items, &mut kept, room * ODD_SHARE / 100);
    let head = how_many_fit(rows.iter(), room - room * TAIL_SHARE / 100 - spent);
    rows[..head].iter().for_each(|(index, _)| kept[*index] = true);

    let cut = &rows[head..rows.len() - tail];
    let between = cut.first().zip(cut.last()).map_or(0..0, |((first, _), (last, _))| *first..*last);
    gap::with_gaps(&items, |at, entry| {
        (kept[at] && !(between.contains(&at) && entry.text.is_empty())).then(|| entry.clone())
    })
}

/// Marks the rows that stand out in each table, as far as `room` goes, and returns what they take.
fn keep_odd_rows(items: &[Item], kept: &mut [bool], room: usize) -> usize {
    let gap_size = gap::size(items);
    let entries: Vec<(usize, &Entry)> =
        items.iter().enumerate().filter_map(|(at, it)| Some((at, it.entry()?))).collect();
    let mut odd = Vec::new();
    for table in entries.split(|(_, entry)| entry.rank == Rank::Name) {
        let rows: Vec<_> = table.iter().filter(|(_, entry)| entry.rank == Rank::Row).collect();
        let texts: Vec<&str> = rows.iter().map(|(_, row)| row.text.as_str()).collect();
        odd.extend(columns::odd_rows(&texts).into_iter().map(|odd| *rows[odd.row]).enumerate());
    }
    odd.sort_by_key(|(place, _)| *place);
    let mut spent = 0;
    for (_, (at, row)) in odd {
        let size = row.text.len() + 1 + gap_size + row.group.heading.as_ref().map_or(0, |heading| heading.len() + 1);
        if !kept[at] && spent + size <= room {
            (kept[at], spent) = (true, spent + size);
        }
    }
    spent
}

fn how_many_fit<'a>(rows: impl Iterator<Item = &'a (usize, usize)>, room: usize) -> usize {
    let mut used = 0;
    rows.take_while(|(_, size)| {
        used += size;
        used <= room
    })
    .count()
}
