//! What compilers and linters share. A recogniser says how to read one block of its tool's output; this module
//! collects the blocks that follow each other and says each diagnostic once, errors first.
//!
//! Nothing moves across a line that is not understood, so the steps of a script keep their own findings.

pub mod frame;
mod place;
mod report;

use std::ops::Range;

use rustc_hash::FxHashSet;

pub use self::place::Place;
use crate::page::{Fate, Page, Rank};
use crate::text::scan::{counted, is_blank, starts_with_any};

/// How the lines start that sum up diagnostics, and so cannot be the rest of a message.
const SUMMARIES: &[&str] = &["Found ", "✖", "error", "warning", "Note: ", "make", "gmake", "ninja: ", "FAIL", "# "];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// Also a finding that states no severity.
    Error,
    /// And anything milder.
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic<'a> {
    pub level: Level,
    pub place: Place<'a>,
    /// With the tool's own word for the severity.
    pub message: String,
    /// What differs from place to place: the end of the message, or the function that the place is in.
    pub particular: String,
    /// The rule, where the message does not name it.
    pub rule: Option<&'a str>,
    /// The line of code at `place`.
    pub source: Option<&'a str>,
    /// Labels, notes and suggestions.
    pub details: Vec<String>,
    /// What explains the rule rather than this finding, and is said once.
    pub advice: Vec<String>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(level: Level, place: Place<'a>, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            level,
            place,
            message,
            particular: String::new(),
            rule: None,
            source: None,
            details: Vec::new(),
            advice: Vec::new(),
        }
    }
}

/// Lines that were read as diagnostics.
pub struct Block<'a> {
    pub end: usize,
    pub diagnostics: Vec<Diagnostic<'a>>,
    /// Whether the diagnostics hold all that the lines say.
    pub is_whole: bool,
}

impl<'a> Block<'a> {
    /// The lines up to `end`, of which `found` keeps what matters.
    pub fn of(found: Diagnostic<'a>, end: usize) -> Self {
        Self { end, diagnostics: vec![found], is_whole: false }
    }
}

/// Regroups the page. `read_block` is asked for the block that starts at each open line.
pub fn read<'a>(page: &Page<'a>, mut read_block: impl FnMut(&Page<'a>, usize) -> Option<Block<'a>>) {
    let mut run = Run::default();
    let mut index = 0;
    while index < page.len() {
        let is_text = page.is_open(index) && !is_blank(page.line(index));
        match is_text.then(|| read_block(page, index)).flatten() {
            Some(block) if block.is_whole || page.may_leave_out() => index = run.add(page, index, block),
            Some(block) => {
                run.finish(page);
                index = block.end;
            }
            None => {
                if !is_interlude(page, index) {
                    run.finish(page);
                }
                index += 1;
            }
        }
    }
    run.finish(page);
}

/// Progress, and what a build says about its steps, do not end a run.
fn is_interlude(page: &Page, index: usize) -> bool {
    matches!(page.fate(index), Fate::Noise | Fate::Kept(Rank::Detail)) || is_blank(page.line(index))
}

#[derive(Default)]
struct Run<'a> {
    /// The lines of the latest blocks, back to the last line that stays between two of them.
    lines: Range<usize>,
    diagnostics: Vec<Diagnostic<'a>>,
    seen: FxHashSet<Diagnostic<'a>>,
    repeats: usize,
    /// Whether the line after the last diagnostic may be the rest of its message.
    is_open_ended: bool,
}

impl<'a> Run<'a> {
    /// Returns the index after the block and the blank lines that follow it.
    fn add(&mut self, page: &Page, start: usize, block: Block<'a>) -> usize {
        let stays = |index| matches!(page.fate(index), Fate::Kept(_));
        if self.diagnostics.is_empty() || (self.lines.end..start).any(stays) {
            self.lines.start = start;
        }
        let (earlier, mut is_whole) = (self.diagnostics.len(), block.is_whole);
        for found in block.diagnostics {
            if self.seen.insert(Diagnostic { rule: None, ..found.clone() }) || !page.may_leave_out() {
                self.diagnostics.push(found);
            } else {
                self.repeats += 1;
                is_whole = false;
            }
        }
        if is_whole {
            page.merge_all(start..block.end)
        } else {
            page.noise_all(start..block.end)
        }

        self.lines.end = page.end_of(block.end, is_blank);
        // Sphinx puts a blank line between a message and the text that it quotes.
        let after = if block.end == start + 1 { self.lines.end } else { block.end };
        let next = page.line(after);
        let sums_up = next.starts_with(|c: char| c.is_ascii_digit()) || starts_with_any(next, SUMMARIES);
        self.is_open_ended = self.diagnostics.len() > earlier && page.is_open(after) && !is_blank(next) && !sums_up;
        page.merge_all(block.end..self.lines.end);
        self.lines.end
    }

    fn finish(&mut self, page: &Page) {
        if self.diagnostics.is_empty() {
            return;
        }
        let run = std::mem::take(self);
        if run.repeats > 0 {
            page.note(run.lines.start, format!("{} left out", counted(run.repeats, "repeat")));
        }
        page.spread(run.lines, report::write(&run.diagnostics, run.is_open_ended).into_iter());
    }
}
