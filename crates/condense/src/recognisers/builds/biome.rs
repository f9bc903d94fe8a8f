//! Biome: a ruled title with the place and rule, then an indented message, frames, advice and a diff.

use std::ops::Range;

use crate::formats::diagnostic::frame::{Frame, MAX_CHANGED_LINES};
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{indent, is_blank, squeeze};

pub const BIOME: Recogniser = Recogniser {
    name: "biome",
    reads: "biome check, lint and format",
    cues: &[" ━━━━━━━━━━"],
    programs: &[],
    read: |page| {
        diagnostic::read(page, read_block);
        for (index, title) in page.open().filter_map(|(index, _)| Some((index, title(page, index)?))) {
            page.rewrite(index, title, Rank::Name);
            page.merge(index + 1);
        }
        // Behind `| tail`, the first diff has lost its title.
        if page.may_leave_out() {
            for (index, row) in page.open().filter(|(_, row)| row.contains(['→', '·'])) {
                change(row).into_iter().for_each(|text| page.shorten(index, text, Rank::Detail));
            }
        }
    },
};

/// A title's text, if a message follows it.
fn title<'a>(page: &Page<'a>, index: usize) -> Option<&'a str> {
    let line = Some(page.line(index)).filter(|line| line.ends_with('━'))?;
    let has_message = is_blank(page.line(index + 1)) && level(page.line(index + 2)).is_some();
    has_message.then(|| line.trim_end_matches('━').trim())
}

fn level(line: &str) -> Option<Level> {
    match line.strip_prefix("  ")?.split_once(' ')?.0 {
        "×" | "✖" => Some(Level::Error),
        "!" | "⚠" | "i" | "ℹ" => Some(Level::Warning),
        _ => None,
    }
}

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let (target, rule) = title(page, start)?.trim_start_matches("at ").split_once(' ')?;
    let place = Place::split(target).map_or_else(|| Place::new(target, ""), |(place, _)| place);
    let message = page.line(start + 2);
    let mut found = Diagnostic::new(level(message)?, place, squeeze(&format!("{rule} {message}")));
    let end = page.end_of(start + 3, |line| (indent(line) >= 2 || is_blank(line)) && !line.ends_with('━'));

    let mut at = start + 3;
    while at < end {
        let code = at..page.end_of(at, |line| code(line).is_some()).min(end);
        let line = page.line(at);
        if !code.is_empty() {
            read_code(page, code.clone(), &mut found);
        } else if is_advice(line) && !leads_to_code(page, at) {
            let rest = page.end_of(at + 1, |line| indent(line) == 4 && !is_blank(line));
            found.advice.push(squeeze(&page.lines[at..rest].join(" ")));
            at = rest - 1;
        } else if !is_blank(line) {
            found.details.push(line.trim().to_owned());
        }
        at = code.end.max(at + 1);
    }
    Some(Block::of(found, end))
}

fn is_advice(line: &str) -> bool {
    line.starts_with("  i ") || line.starts_with("  ℹ ")
}

fn leads_to_code(page: &Page, index: usize) -> bool {
    is_blank(page.line(index + 1)) && code(page.line(index + 2)).is_some()
}

/// What stands right of the gutter.
fn code(line: &str) -> Option<&str> {
    let (gutter, code) = line.split_once('│')?;
    gutter.chars().all(|c| c.is_ascii_digit() || " >·.".contains(c)).then_some(code)
}

fn read_code<'a>(page: &Page<'a>, lines: Range<usize>, found: &mut Diagnostic<'a>) {
    let rows = &page.lines[lines.clone()];
    if rows.iter().any(|row| row.trim_start().starts_with('>')) {
        match Frame::read(page, lines.start) {
            Some(frame) if found.source.is_none() => frame.locate(found),
            frame => found.details.extend(frame.iter().flat_map(Frame::lines)),
        }
        return;
    }
    // A fix's own line says what it does. Only the formatter's has nothing but its diff.
    if found.place.position.is_empty() {
        let changes: Vec<String> = rows.iter().filter_map(|row| change(row)).collect();
        match changes.first().and_then(|first| first.split(' ').next()) {
            Some(line) if changes.len() > MAX_CHANGED_LINES => {
                found.details.push(format!("[{} changed lines from line {line}]", changes.len()));
            }
            _ => found.details.extend(changes),
        }
    }
}

/// A changed line of a diff, with the glyphs that Biome draws for white space: that may be all that changes.
fn change(row: &str) -> Option<String> {
    let (sign, code) = code(row)?.strip_prefix(' ')?.split_at_checked(1)?;
    let number = row.split_whitespace().next()?;
    matches!(sign, "+" | "-").then(|| format!("{number} {sign}{code}"))
}
