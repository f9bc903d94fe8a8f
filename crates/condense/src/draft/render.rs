//! Writes items as text. A label or heading is said once above the lines that share it.

use std::fmt::Write;

use super::{Entry, Item};

/// What the count on a repeated line takes.
const TIMES_BYTES: usize = 14;
/// A task's prefix becomes a heading above this many lines.
const MIN_UNDER_TASK: usize = 3;

/// About what an entry takes beside its text, without any heading.
pub fn frame_bytes(entry: &Entry) -> usize {
    let task = if entry.task().is_empty() { 0 } else { entry.task().len() + 1 };
    task + 1 + if entry.times > 1 { TIMES_BYTES } else { 0 }
}

pub fn render(items: &[Item]) -> String {
    let mut out = String::new();
    let mut job = "";
    for run in items.chunk_by(|a, b| a.entry().zip(b.entry()).is_some_and(|(a, b)| a.label == b.label)) {
        let first = match &run[0] {
            Item::Line(entry) => entry,
            Item::Gap(gap) => {
                _ = writeln!(out, "{gap}");
                continue;
            }
        };
        if !first.job().is_empty() && first.job() != job {
            job = first.job();
            _ = writeln!(out, "{job}");
        }
        let margin = match first.task() {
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
    let (text, ending) = entry.text.strip_suffix('\r').map_or((&*entry.text, "\n"), |text| (text, "\r\n"));
    let margin = if text.is_empty() { margin.trim_end() } else { margin };
    if (margin.len() + entry.text.len() + 1) * (entry.times - 1) <= TIMES_BYTES {
        for line in std::iter::repeat_n(&entry.text, entry.times).flat_map(|text| text.split('\n')) {
            out.extend([margin, line, "\n"]);
        }
    } else if text.is_empty() {
        _ = write!(out, "{margin}[{} empty lines]{ending}", entry.times);
    } else {
        _ = write!(out, "{margin}{text} [{} times]{ending}", entry.times);
    }
}
