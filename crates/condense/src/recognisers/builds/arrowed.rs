//! Diagnostics in rustc's style: a message, `--> place` under it, a frame, then notes and suggestions.

use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place, frame::Frame};
use crate::formats::trace::is_library_path;
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, indent, is_blank, starts_with_any};

pub const ARROWED: Recogniser = Recogniser {
    name: "rustc-style",
    reads: "rustc, clippy, rustdoc, ruff, deno lint and others that point with `-->`",
    cues: &[" --> "],
    programs: &[],
    read: |page| diagnostic::read(page, read_block),
};

/// These say how a rule is switched on or off. Only its name is kept.
const RULE_NOTES: &[&str] = &[
    "= note: `*` *on by default",
    "= note: `*` implied by `*`",
    "= note: requested on the command line with *",
    "= help: for further information visit *",
    "= help: to override `-D *",
];
const HINTS: &[&str] = &[
    "= note: this * originates in the *macro *",
    "note: This is an unsafe fix and may change runtime behavior",
    "note: the lint level is defined here",
];

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let place = arrow(page, start + 1)?;
    let head = page.line(start);
    let first_word = head.split(' ').next()?;
    // Ruff's help line says all that its diff shows.
    let is_ruff = first_word.starts_with(char::is_uppercase) && first_word.ends_with(|c: char| c.is_ascii_digit());
    if !is_ruff && !first_word.ends_with(':') || starts_with_any(head, &["note:", "help:"]) {
        return None;
    }
    let level = if starts_with_any(head, &["warning", "info"]) { Level::Warning } else { Level::Error };
    let mut found = Diagnostic::new(level, place, head);
    let mut end = start + 2;
    if let Some(frame) = Frame::read(page, end) {
        end = frame.end;
        frame.locate(&mut found);
    }
    while let Some(after) = read_remark(page, end, is_ruff, &mut found) {
        end = after;
    }
    if is_blank(page.line(end)) && fits(page.line(end + 1), "  docs: http*") {
        end += 2;
    }
    Some(Block::of(found, end))
}

/// Reads a note or suggestion with its own place and frame, and returns the index after it.
fn read_remark<'a>(page: &Page<'a>, start: usize, is_ruff: bool, found: &mut Diagnostic<'a>) -> Option<usize> {
    let line = Some(page.line(start)).filter(|line| page.is_open(start) && !is_blank(line))?;
    let text = line.trim();
    if indent(line) == 0 && !starts_with_any(line, &["note:", "help:", "info:"]) {
        return None;
    }
    if fits_any(text, RULE_NOTES) {
        found.rule = attribute_rule(text).or(found.rule).or_else(|| Some(text.rsplit_once(".html#")?.1));
        return Some(start + 1);
    }
    let place = arrow(page, start + 1);
    let frame_start = start + 1 + usize::from(place.is_some());
    let frame = Frame::read(page, frame_start);
    if !fits_any(text, HINTS) && text != "|" {
        let place = place.filter(|place| !is_library_path(place.path, page.cwd)).map(|place| format!("{place}: "));
        found.details.push(place.unwrap_or_default() + text.trim_start_matches("= "));
        found.details.extend(frame.iter().filter(|_| !is_ruff).flat_map(Frame::lines));
    }
    Some(frame.map_or(frame_start, |frame| frame.end))
}

fn arrow<'a>(page: &Page<'a>, index: usize) -> Option<Place<'a>> {
    let target = page.line(index).trim().strip_prefix("--> ").filter(|_| page.is_open(index))?;
    Place::split(target).filter(|(_, rest)| rest.is_empty()).map(|(place, _)| place)
}

/// The `dead_code` of `#[warn(dead_code)]`.
fn attribute_rule(text: &str) -> Option<&str> {
    Some(text.split_once("`#[")?.1.split_once('(')?.1.split_once(')')?.0)
}
