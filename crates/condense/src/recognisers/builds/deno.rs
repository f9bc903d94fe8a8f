//! `deno check`: a message, the code, an underline, and the place last.

use crate::formats::diagnostic::frame::is_underline;
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, is_blank};

pub const DENO_CHECK: Recogniser = Recogniser {
    name: "deno-check",
    reads: "deno check",
    cues: &[" [ERROR]: "],
    programs: &[],
    read: |page| diagnostic::read(page, read_block),
};

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let is_head = |line: &str| fits(line.trim_start_matches("error: "), "TS# [ERROR]: *");
    let message = Some(page.line(start)).filter(|line| is_head(line))?;
    let underline = page.end_of(start + 1, |line| !is_underline(line) && !is_blank(line) && !is_head(line));
    let (place, _) = Place::split(page.line(underline + 1).strip_prefix("    at file://")?)?;
    let (code, reasons) = page.lines[start + 1..underline].split_last()?;
    let found = Diagnostic {
        source: Some(code.trim_start()),
        details: reasons.iter().map(|line| line.trim_start().to_owned()).collect(),
        ..Diagnostic::new(Level::Error, place, message)
    };
    // What stands above the code must be the message's own, indented, reasons.
    let is_sure = is_underline(page.line(underline)) && reasons.iter().all(|line| line.starts_with(' '));
    is_sure.then(|| Block::of(found, underline + 2))
}
