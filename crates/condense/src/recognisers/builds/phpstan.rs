//! PHPStan's tables: one for each file, with messages wrapped inside a column.

use crate::formats::chatter::Chatter;
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, is_blank, is_number};

pub const PHPSTAN: Recogniser = Recogniser {
    name: "phpstan",
    reads: "phpstan",
    cues: &["\n  Line   "],
    programs: &["phpstan"],
    read: |page| {
        Chatter { noise: &["*#/# [*] *#%"], ..Chatter::NONE }.read(page);
        diagnostic::read(page, read_table);
    },
};

fn read_table<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let is_rule = |index| fits(page.line(index), " ---* ---*");
    let path = page.line(start + 1).strip_prefix("  Line ").filter(|_| is_rule(start) && is_rule(start + 2))?.trim();
    let end = page.end_of(start + 3, |line| line.starts_with("  ") && !is_blank(line));
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    for (_, row) in page.open_in(start + 3..end) {
        let (first, text) = row[2..].split_once(' ')?;
        let (line, text) = (first.trim_start_matches(':'), text.trim());
        if is_number(line) {
            diagnostics.push(Diagnostic::new(Level::Error, Place::new(path, format!(":{line}")), text));
        } else {
            diagnostics.last_mut()?.message.extend([" ", row.trim()]);
        }
    }
    (is_rule(end) && !diagnostics.is_empty()).then_some(Block { end: end + 1, diagnostics, is_whole: false })
}
