//! Writes items as text. A label or heading is said once above the lines that share it.

use std::fmt::Write;

use super::{Entry, Item};

/// What a gap's line takes at most, for logs of under a million lines.
pub const GAP_BYTES: usize = 40;
/// What the count on a repeated line takes.
const TIMES_BYTES: usize = 14;
/// A task's prefix becomes a heading above this many lines.
const MIN_UNDER_TASK: usize = 3;

/// About what an item takes, without any heading.
pub fn cost(item: &Item) -> usize {
    item.entry().map_or(GAP_BYTES, |entry| {
        let task = if entry.label.task.is_empty() { 0 } else { entry.label.task.len() + 1 };
        task + entry.text.len() + 1 + if entry.times > 1 { TIMES_BYTES } else { 0 }
    })
}

pub fn render(items: &[Item]) -> String {
    let mut out = String::new();
    let mut job = "";
    for run in items.chunk_by(|a, b| a.entry().zip(b.entry()).is_some_and(|(a, b)| a.label == b.label)) {
        let label = match &run[0] {
            Item::Line(entry) => &entry.label,
            Item::Gap(gap) => {
                _ = writeln!(out, "{gap}");
                continue;
            }
        };
        if !label.job.is_empty() && label.job != job {
            job = &label.job;
            _ = writeln!(out, "{job}");
        }
        let margin = match label.task.as_str() {
            "" => String::new(),
            task if run.len() < MIN_UNDER_TASK => format!("{task} "),
            task => {
                _ = writeln!(out, "{task}");
                String::from("  ")
            }
        };
        let mut heading = "";
        for entry in run.iter().filter_map(Item::entry) {
            let above = std::mem::replace(&mut heading, entry.group.heading.as_deref().unwrap_or(""));
            new_lines(above, heading).for_each(|line| out.extend([&margin, line, "\n"]));
            write_entry(&mut out, entry, &margin);
        }
    }
    out
}

/// The lines of `heading` that the heading `above` has not already said.
pub fn new_lines<'a>(above: &str, heading: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let shared = above.lines().zip(heading.lines()).take_while(|(old, new)| old == new).count();
    heading.lines().skip(shared)
}

fn write_entry(out: &mut String, entry: &Entry, margin: &str) {
    if entry.text.is_empty() {
        out.extend([margin.trim_end(), "\n"]);
    } else if (margin.len() + entry.text.len() + 1) * (entry.times - 1) > TIMES_BYTES {
        _ = writeln!(out, "{margin}{} [{} times]", entry.text, entry.times);
    } else {
        for line in std::iter::repeat_n(&entry.text, entry.times).flat_map(|text| text.split('\n')) {
            out.extend([margin, line, "\n"]);
        }
    }
}
