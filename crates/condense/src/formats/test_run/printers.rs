//! How much stays of what passing tests print.
//!
//! All of it, unless several files or tests print a lot between them. Then each keeps its first lines, one line of each
//! other kind stays as a sample, since the agent may just have added it, and the rest is counted under its owner's name.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::page::Page;
use crate::text::scan::{counted, fits, words};

/// What stays whole if the command asks to see it, and if not.
pub const ASKED_BYTES: usize = 6_000;
pub const UNASKED_BYTES: usize = 2_000;
/// Where fewer files or tests than this print, they are what the agent is looking at.
const MIN_PRINTERS: usize = 3;
/// Each keeps about this much, however many there are.
const MIN_SHARE_BYTES: usize = 100;
/// About what the count takes, besides the owner's name.
const NOTE_BYTES: usize = 40;

/// A passing file or test.
pub struct Printer<'a> {
    pub name: &'a str,
    /// The lines of each thing that it printed.
    pub entries: Vec<Range<usize>>,
}

/// Groups entries by their owners, in order of first appearance.
pub fn by_owner<'a>(entries: impl IntoIterator<Item = (&'a str, Range<usize>)>) -> Vec<Printer<'a>> {
    let (mut printers, mut places) = (Vec::<Printer>::new(), FxHashMap::default());
    for (name, entry) in entries {
        let place = *places.entry(name).or_insert_with(|| {
            printers.push(Printer { name, entries: Vec::new() });
            printers.len() - 1
        });
        printers[place].entries.push(entry);
    }
    printers
}

/// Leaves out what is beyond `room`. The lines that stay are left open.
pub fn thin(page: &Page, printers: &[Printer], room: usize) {
    let totals: Vec<usize> = printers.iter().map(|it| it.entries.iter().map(|entry| size(page, entry)).sum()).collect();
    if printers.len() < MIN_PRINTERS || totals.iter().sum::<usize>() <= room {
        return;
    }
    let share = fair_share(totals, room).max(MIN_SHARE_BYTES);
    let halves: Vec<_> = printers.iter().map(|it| it.entries.split_at(head_length(page, it, share))).collect();
    let samples = samples(page, &halves, room / 2);
    for (printer, (_, rest)) in printers.iter().zip(halves) {
        let gone: Vec<&Range<usize>> = rest.iter().filter(|entry| !samples.contains(&entry.start)).collect();
        if gone.iter().map(|entry| size(page, entry)).sum::<usize>() > NOTE_BYTES + printer.name.len() {
            let lines = counted(gone.iter().map(|entry| entry.len()).sum(), "more line");
            page.note(gone[0].start, format!("{lines} printed by {} left out", printer.name));
            page.noise_all(gone.into_iter().cloned().flatten());
        }
    }
}

fn size(page: &Page, entry: &Range<usize>) -> usize {
    page.lines[entry.clone()].iter().map(|line| line.len() + 1).sum()
}

/// The most that one may keep, where those that print less leave their part to the others.
fn fair_share(mut totals: Vec<usize>, mut room: usize) -> usize {
    totals.sort_unstable();
    for (done, total) in totals.iter().enumerate() {
        let share = room / (totals.len() - done);
        if *total > share {
            return share;
        }
        room -= total;
    }
    usize::MAX
}

/// How many of its entries start within `share`.
fn head_length(page: &Page, printer: &Printer, share: usize) -> usize {
    let mut spent = 0;
    let starts_within = |entry: &&Range<usize>| {
        let before = spent;
        spent += size(page, entry);
        before < share
    };
    printer.entries.iter().take_while(starts_within).count()
}

type Halves<'p> = (&'p [Range<usize>], &'p [Range<usize>]);

/// Where the first entry starts of each kind that no head shows. The rarest kinds get the room first.
fn samples(page: &Page, halves: &[Halves], mut room: usize) -> FxHashSet<usize> {
    let kind_of = |entry: &Range<usize>| kind(page.line(entry.start));
    let shown: FxHashSet<_> = halves.iter().flat_map(|(head, _)| *head).map(kind_of).collect();
    let mut kinds: FxHashMap<_, (usize, &Range<usize>)> = FxHashMap::default();
    for entry in halves.iter().flat_map(|(_, rest)| *rest) {
        kinds.entry(kind_of(entry)).or_insert((0, entry)).0 += 1;
    }
    let mut firsts: Vec<_> = kinds.into_iter().filter(|(kind, _)| !shown.contains(kind)).map(|(_, it)| it).collect();
    firsts.sort_by_key(|(count, entry)| (*count, entry.start));
    let has_room = |entry: &&Range<usize>| room.checked_sub(size(page, entry)).map(|left| room = left).is_some();
    firsts.into_iter().map(|(_, entry)| entry).filter(has_room).map(|entry| entry.start).collect()
}

/// What tells the lines of one print statement from another's: its place in the source, or else its first two words.
fn kind(line: &str) -> [&str; 2] {
    // In an event of `go test -json`, the printed text comes last.
    let line = line.rsplit_once("\"Output\":\"").map_or(line, |(_, text)| text);
    let mut words = words(line);
    match line.split_ascii_whitespace().next().filter(|first| fits(first, "*.*:#:")) {
        Some(place) => [place, ""],
        None => [words.next().unwrap_or(""), words.next().unwrap_or("")],
    }
}
