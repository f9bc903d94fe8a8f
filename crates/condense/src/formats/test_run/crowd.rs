//! Failures that together take more than a client shows. Each gets a share of the room for its most telling lines,
//! so that the first few do not crowd out the causes of the others.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::trace::{self, Origin};
use crate::page::{Page, Rank};
use crate::text::scan::{fits_any, has_alarm, is_blank, starts_with_any};

/// What the lines around the reports take.
const AROUND_BYTES: usize = 1_000;
/// The first report shows what the others look like in full.
const FIRST_BYTES: usize = 1_000;
/// What the marks of the gaps in one report take.
const GAPS_BYTES: usize = 80;
/// With more reports than this, such marks would take the room of the causes, so one note replaces them all.
const MAX_WITH_GAPS: usize = 30;
/// A report keeps this many lines even beyond its share: what was expected, and what came.
const MIN_LINES: usize = 2;
const MAX_VALUE_LINES: usize = 4;
const VALUES: &[&str] = &["+", "-", "e ", "expected", "received", "actual", "left", "right", "got", "want", "but "];
const PLACES: &[&str] = &["*.*:#:", "*.py:#: *", "thread '* panicked at *:", "Error Trace:*"];

pub struct Member {
    name_bytes: usize,
    /// The open lines of its report.
    lines: Vec<usize>,
}

impl Member {
    pub fn new(page: &Page, name_bytes: usize, body: Range<usize>) -> Self {
        Self { name_bytes, lines: page.find_in(body, |line| !is_blank(line)) }
    }
}

/// From the most telling to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    Value,
    Alarm,
    Place,
    Message,
    FurtherValue,
    Other,
    /// Most reports have this line.
    Stock,
}

/// Marks the reports if they are too many. Call this when their noise is marked, and no more.
pub fn share_room(page: &Page, members: &[Member]) {
    let reports: Vec<&[usize]> = members.iter().map(|it| &it.lines[..]).filter(|lines| !lines.is_empty()).collect();
    let size = |lines: &[usize]| lines.iter().map(|index| page.line(*index).len() + 1).sum::<usize>();
    let names: usize = members.iter().map(|member| member.name_bytes).sum();
    let [first, second, ..] = &reports[..] else { return };
    let room = page.client_limit.saturating_sub(AROUND_BYTES);
    if !page.is_over_limit || names + reports.iter().map(|lines| size(lines)).sum::<usize>() <= room {
        return;
    }

    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for lines in &reports {
        let texts: FxHashSet<&str> = lines.iter().map(|index| page.line(*index).trim()).collect();
        texts.into_iter().for_each(|text| *counts.entry(text).or_default() += 1);
    }
    let said: FxHashSet<&str> = first.iter().map(|index| page.line(*index).trim()).collect();
    let is_stock = |text: &str| said.contains(text) && counts[text] * 2 > reports.len();

    let has_gaps = reports.len() <= MAX_WITH_GAPS;
    let share = room.saturating_sub(names + size(first).min(FIRST_BYTES)) / reports.len();
    let share = share.saturating_sub(if has_gaps { GAPS_BYTES } else { 0 });
    if !has_gaps {
        page.note(second[0], "from here on, each failure keeps only its most telling lines");
    }
    for (at, lines) in reports.iter().enumerate() {
        let (is_first, mut spent) = (at == 0, 0);
        let share = if is_first { share.max(FIRST_BYTES) } else { share };
        for (taken, index) in by_worth(page, lines, is_stock).into_iter().enumerate() {
            let line = page.line(index);
            let text = if has_gaps || is_first { line.to_owned() } else { without_margins(line) };
            spent += text.len() + 1;
            if taken < MIN_LINES || spent <= share {
                page.rewrite(index, text, Rank::Cause);
            } else if has_gaps || is_first {
                page.keep(index, Rank::Detail);
            } else {
                page.noise(index);
            }
        }
    }
}

/// Spaces may be part of a value, so only the indent goes.
fn without_margins(line: &str) -> String {
    ["  ", line.trim_ascii_start()].concat()
}

fn by_worth(page: &Page, lines: &[usize], is_stock: impl Fn(&str) -> bool) -> Vec<usize> {
    let mut found = [0; Worth::Stock as usize + 1];
    let rank = |index: &usize| {
        let worth = if is_stock(page.line(*index).trim()) { Worth::Stock } else { worth(page, *index, lines[0]) };
        found[worth as usize] += 1;
        match (worth, found[worth as usize]) {
            (Worth::Value, ..=MAX_VALUE_LINES) | (_, 1) => (worth, *index),
            (Worth::Value, _) => (Worth::FurtherValue, *index),
            _ => (worth.max(Worth::Other), *index),
        }
    };
    let mut ranked: Vec<(Worth, usize)> = lines.iter().map(rank).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| index).collect()
}

fn worth(page: &Page, index: usize, first: usize) -> Worth {
    let text = page.line(index).trim();
    let follows_panic = page.above(index).contains(" panicked at ");
    if trace::is_source(text) || text.starts_with('>') || text.starts_with("-- ") {
        Worth::Other
    } else if follows_panic || starts_with_any(&text.to_ascii_lowercase(), VALUES) {
        Worth::Value
    } else if trace::site(text, page.cwd, true).is_some_and(|site| site.origin == Origin::Own) || fits_any(text, PLACES)
    {
        Worth::Place
    } else if has_alarm(text) {
        if index == first { Worth::Value } else { Worth::Alarm }
    } else {
        Worth::Message
    }
}
