//! ShellCheck: `In FILE line N:`, the code, a finding under each marked part, and perhaps the line corrected.

use crate::formats::chatter;
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{between, fits, is_blank};

pub const SHELLCHECK: Recogniser = Recogniser {
    name: "shellcheck",
    reads: "shellcheck",
    cues: &["^ SC", "^-- SC"],
    programs: &[],
    read: |page| {
        chatter::drop_paragraphs(page, &[&["For more information:", "  https://*/SC# -- *"]]);
        diagnostic::read(page, read_block);
    },
};

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let (path, line) = between(page.line(start), "In ", ":")?.rsplit_once(" line ")?;
    let mut end = page.end_of(start + 2, |line| finding(line).is_some());
    let diagnostic = |message: &str| {
        let level = if fits(message, "SC# (error)*") { Level::Error } else { Level::Warning };
        let found = Diagnostic::new(level, Place::new(path, format!(":{line}")), message);
        Diagnostic { source: Some(page.line(start + 1).trim_start()), ..found }
    };
    let mut diagnostics: Vec<_> =
        page.lines.get(start + 2..end)?.iter().filter_map(|line| finding(line)).map(diagnostic).collect();
    diagnostics.dedup_by(|a, b| a.message == b.message);
    let last = diagnostics.last_mut()?;
    if is_blank(page.line(end)) && page.line(end + 1).trim_end() == "Did you mean:" && page.is_open(end + 2) {
        last.details.push(format!("Did you mean: {}", page.line(end + 2).trim_start()));
        end += 3;
    }
    Some(Block { end, diagnostics, is_whole: false })
}

fn finding(line: &str) -> Option<&str> {
    let message = line.trim_start().strip_prefix('^')?.trim_start_matches(['-', '^', ' ']);
    fits(message, "SC#*").then_some(message)
}
