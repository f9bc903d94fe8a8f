//! pyright: a file's path, then its indented findings, each with that path again.

use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const PYRIGHT: Recogniser = Recogniser {
    name: "pyright",
    reads: "pyright and basedpyright",
    cues: &[" informations\n", " informations \n", ", 1 information", " warnings, 0 notes\n"],
    programs: &["pyright", "basedpyright"],
    read: |page| diagnostic::read(page, read_block),
};

/// The further lines of a message are nested with no-break spaces.
const CONTINUATION: &str = "  \u{a0}";

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let is_heading = page.is_open(start + 1)
        && finding(page.line(start + 1)).is_some_and(|found| found.place.path == page.line(start));
    let head = start + usize::from(is_heading);
    let mut found = finding(page.line(head))?;
    let end = page.end_of(head + 1, |line| line.starts_with(CONTINUATION));
    found.details.extend(page.lines[head + 1..end].iter().map(|line| line.trim_ascii_start().to_owned()));
    Some(Block { end, diagnostics: vec![found], is_whole: true })
}

/// `  /src/cart.py:5:23 - error: message (rule)`
fn finding(line: &str) -> Option<Diagnostic<'_>> {
    let (place, rest) = Place::split(line.strip_prefix("  ")?)?;
    let message = rest.strip_prefix(" - ")?;
    let level = match message.split_once(": ")?.0 {
        "error" => Level::Error,
        "warning" | "information" | "note" => Level::Warning,
        _ => return None,
    };
    Some(Diagnostic::new(level, place, message))
}
