//! What test runs share: passing tests go, and failures with one cause are said once with all their names.
//!
//! Most runners are a `dialect::Dialect`: a list of patterns, read by the modules here. Those that need their own
//! parser share the functions below.

pub mod coverage;
pub mod crowd;
pub mod dialect;
pub mod go;
mod outline;
mod printed;
pub mod printers;
mod report;
mod run;

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::page::{Page, Rank};
use crate::text::scan::{counted, is_blank};

/// Names are joined into lines of about this size.
const NAMES_LINE_BYTES: usize = 400;
/// A verbose run of up to this many passing tests keeps their names: the agent wants to see that one of them ran.
const FEW_PASSES: usize = 30;
/// Up to this many skipped tests are named; the verdict counts the rest.
const FEW_SKIPPED: usize = 3;
/// What stands between a skipped test and the reason for it.
const SKIP_REASONS: &[&str] = &[" ... skipped ", " ... ignored, ", " # SKIP ", " # skip ", "ms) # "];

pub struct Failure<'a> {
    pub name: &'a str,
    /// From its title line to the end of its report.
    pub lines: Range<usize>,
    /// Equal for failures with one cause: the message and where it was raised. Empty if unknown.
    pub cause: String,
    /// The part of `lines` that the test printed.
    pub printed: Range<usize>,
}

/// Whether a run of this many passing tests keeps their names.
pub fn keeps_names(page: &Page, passes: usize) -> bool {
    passes <= FEW_PASSES && page.command.is_verbose()
}

/// Leaves out the lines of passing tests. With no verdict to count them, a note does, and the last of them stays
/// to show how far the run got.
pub fn drop_passes(page: &Page, passes: &[usize], has_verdict: bool) {
    let gone = match passes.split_last() {
        Some((last, earlier)) if !has_verdict && page.is_last => {
            if !earlier.is_empty() {
                page.note(*last, format!("{} like the next left out", counted(earlier.len(), "line")));
            }
            page.keep(*last, Rank::Name);
            earlier
        }
        _ => passes,
    };
    page.noise_all(gone.iter().copied());
}

/// Leaves out the lines of skipped tests, which a verdict counts. Of many, only the first for each reason stays.
pub fn drop_skips(page: &Page, skips: &[usize]) {
    let are_many = skips.iter().map(|index| page.line(*index)).collect::<FxHashSet<_>>().len() > FEW_SKIPPED;
    let mut said = FxHashSet::default();
    for index in skips {
        let line = page.line(*index);
        let reason = || SKIP_REASONS.iter().find_map(|mark| Some(line.split_once(mark)?.1));
        let news = if are_many { reason() } else { Some(line) };
        if !news.is_some_and(|news| said.len() < FEW_SKIPPED && said.insert(news)) {
            page.noise(*index);
        }
    }
}

/// Takes out of each failure what an earlier one with the same cause has said, and what `is_incidental`.
/// What a test printed stays whole unless it is the same throughout.
/// If nothing is left of it, its name joins a list after that earlier one. Call this before marking the failures.
pub fn say_causes_once(page: &Page, failures: &[Failure], is_incidental: impl Fn(usize) -> bool) {
    struct First<'a> {
        failure: &'a Failure<'a>,
        lines: FxHashSet<&'a str>,
        others: Vec<&'a str>,
    }
    let mut firsts: Vec<First> = Vec::new();
    let mut by_cause = FxHashMap::default();
    for failure in failures.iter().filter(|failure| !failure.cause.is_empty()) {
        let Some(place) = by_cause.get(&failure.cause) else {
            by_cause.insert(&failure.cause, firsts.len());
            firsts.push(First {
                failure,
                lines: page.lines[failure.lines.clone()].iter().copied().collect(),
                others: Vec::new(),
            });
            continue;
        };
        let first = &mut firsts[*place];
        let (title, body) = (failure.lines.start, failure.lines.start + 1..failure.lines.end);
        let printed_the_same = page.lines[failure.printed.clone()] == page.lines[first.failure.printed.clone()];
        for (index, line) in page.open_in(body.clone()) {
            let is_said = || is_blank(line) || first.lines.contains(line) || is_incidental(index);
            let goes = if failure.printed.contains(&index) { printed_the_same } else { is_said() };
            if goes {
                page.noise(index);
            }
        }
        if page.open_in(body).next().is_some() {
            page.note(title + 1, format!("same cause as {}; only its other lines follow", first.failure.name));
        } else {
            page.noise(title);
            first.others.push(failure.name);
        }
    }
    for first in firsts.iter().filter(|first| !first.others.is_empty()) {
        page.note(first.failure.lines.end, format!("same cause in {} more:", first.others.len()));
        say_names(page, first.failure.lines.end, &first.others);
    }
}

/// Shares the room among failures that are too many. Call this when their noise is marked, and no more.
pub fn share_room(page: &Page, failures: &[Failure]) {
    // A title has a path or a rule beside the name, unless only the name is listed.
    const FRAME_BYTES: usize = 30;
    let member = |Failure { name, lines, .. }: &Failure| {
        let body = lines.start + 1..lines.end;
        let is_listed = page.open_in(body.clone()).next().is_none();
        crowd::Member::new(page, name.len() + if is_listed { 0 } else { FRAME_BYTES }, body)
    };
    crowd::share_room(page, &failures.iter().map(member).collect::<Vec<_>>());
}

fn say_names(page: &Page, before: usize, names: &[&str]) {
    let mut line = String::new();
    for name in names {
        if line.len() > NAMES_LINE_BYTES {
            page.insert(before, std::mem::take(&mut line), Rank::Name);
        }
        line.extend([if line.is_empty() { "  " } else { ", " }, name]);
    }
    page.insert(before, line, Rank::Name);
}

/// The line with single spaces, and without the dots or rules that pad it. Spaces may be part of a quoted value.
fn without_padding(line: &str) -> String {
    if line.contains(['"', '\'', '`']) && !line.contains("....") {
        return line.trim_ascii_start().trim_end_matches([' ', '─']).to_owned();
    }
    let words = line.split_ascii_whitespace().map(|word| match word.trim_start_matches('.') {
        rest if word.len() - rest.len() > "...".len() => rest,
        _ => word.trim_matches(['─', '⎯', '│']),
    });
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
