//! What gcc and clang print around a diagnostic: where it was included and instantiated from, and the errors that
//! one mistake sets off inside the standard library.

use std::ops::Range;

use super::located::Head;
use crate::formats::diagnostic::{Level, frame::Frame};
use crate::page::Page;
use crate::text::scan::{contains_any, fits_any, starts_with_any};

/// Compilers cut their own chains well short of this.
const MAX_PREAMBLE_LINES: usize = 64;
const INCLUDED_FROM: &[&str] = &["In file included from ", "                 from "];
const SCOPES: &[&str] = &["*: In *:", "*: At top level:", "*: At global scope:"];
const SYSTEM_FOLDERS: &[&str] = &["/usr/include/", "/include/c++/", "/usr/lib/gcc/", "/lib/clang/"];
const EMPTY_NOTES: &[&str] = &[
    "note: each undeclared identifier is reported only once*",
    "note: (skipping # contexts in backtrace*",
    "note:   template argument deduction/substitution failed:",
];

/// gcc names a function once, above all the diagnostics in it. Regrouping parts them, so each must name it.
#[derive(Default)]
pub struct Scope<'a> {
    /// The latest line that named one, and where the diagnostics below that line end.
    heading: &'a str,
    end: usize,
}

impl<'a> Scope<'a> {
    /// `In function ‘main’`, for the diagnostic that takes the lines `block` and lies in the file `path`.
    pub fn of(&mut self, page: &Page<'a>, block: Range<usize>, path: &str) -> Option<&'a str> {
        let last_heading = |lines: Range<usize>| page.lines[lines].iter().copied().rfind(|line| is_scope(line));
        let carried = Some(self.heading).filter(|heading| self.end == block.start && heading.starts_with(path));
        let head = past_preamble(page, block.start);
        let heading = last_heading(block.start..head).or(carried).unwrap_or("");
        *self = Self { heading: last_heading(head..block.end).unwrap_or(heading), end: block.end };
        // An instantiation is among the diagnostic's `origins`.
        let scope = heading.get(heading.find(": In ")? + 2..heading.len() - 1)?;
        (!starts_with_any(scope, &["In instantiation", "In substitution"]) && !is_system(heading)).then_some(scope)
    }
}

pub fn is_system(path: &str) -> bool {
    contains_any(path, SYSTEM_FOLDERS)
}

pub fn is_preamble(line: &str) -> bool {
    starts_with_any(line, INCLUDED_FROM) || is_scope(line) || is_instantiation(line)
}

fn is_scope(line: &str) -> bool {
    line.ends_with(':') && fits_any(line, SCOPES)
}

fn is_instantiation(line: &str) -> bool {
    line.split_once(' ')
        .is_some_and(|(_, rest)| starts_with_any(rest, &["  required ", "  recursively ", "  [ skipping "]))
}

/// The index after the lines that lead up to a diagnostic.
pub fn past_preamble(page: &Page, start: usize) -> usize {
    let mut at = start;
    while at < start + MAX_PREAMBLE_LINES && page.is_open(at) && is_preamble(page.line(at)) {
        at = Frame::read(page, at + 1).map_or(at + 1, |frame| frame.end);
    }
    at
}

/// The lines of a preamble that lead back to the user's code: the instantiations, or for an error without any,
/// the includes.
pub fn origins(page: &Page, preamble: Range<usize>, level: Level) -> Vec<String> {
    let includes = |line: &&str| starts_with_any(line, INCLUDED_FROM);
    let own = || page.lines[preamble.clone()].iter().copied().filter(|line| !is_system(line));
    let mut origins: Vec<&str> =
        own().filter(|line| is_instantiation(line) || line.contains(": In instantiation")).collect();
    if origins.is_empty() && level == Level::Error {
        origins.extend(own().filter(includes));
    }
    origins.iter().map(|line| line.trim().replacen(":   ", ": ", 1)).collect()
}

/// Whether an error in the standard library names no line of the user's, and so follows from the one before it.
pub fn follows_from(page: &Page, preamble: Range<usize>, head: &Head) -> bool {
    let names_own_line = page.lines[preamble].iter().any(|line| is_instantiation(line) && !is_system(line));
    // clang names the user's line only afterwards, in a note.
    head.place.path.contains("/include/c++/") && head.message.contains('‘') && !names_own_line
}

/// Whether a note, or an error that follows from another, says nothing or speaks of a library's private names.
pub fn is_filler(head: &Head) -> bool {
    let message = without_bindings(head.message);
    let is_reserved = |word: &str| {
        word.strip_prefix('_').is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()))
    };
    let is_private = || message.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_reserved);
    fits_any(&message, EMPTY_NOTES)
        || head.place.path.contains("/include/c++/")
            && !message.contains("static assertion")
            && (is_private()
                || fits_any(
                    &message,
                    &["note: declared *here", "note: * is implicitly deleted *", "note:   candidate expects *"],
                ))
}

/// A message without its `[with T = …]`.
pub fn without_bindings(message: &str) -> String {
    match message.split_once(" [with ").and_then(|(before, rest)| Some((before, rest.rsplit_once(']')?.1))) {
        Some((before, after)) => format!("{before}{after}"),
        None => message.to_owned(),
    }
}
