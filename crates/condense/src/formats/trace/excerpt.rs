//! Numbered source lines around a failure. The line that is pointed at stays; the file has the others.

use std::ops::Range;

use crate::page::Page;
use crate::text::scan::consists_of;

const POINTERS: [char; 2] = ['>', '➜'];
const GUTTERS: [char; 2] = ['|', '▕'];

/// Leaves out the context in `range`, and returns the lines pointed at.
pub(super) fn thin(page: &Page, range: Range<usize>) -> Vec<usize> {
    let mut pointed = Vec::new();
    let mut next = range.start;
    for (start, line) in page.open_in(range.clone()) {
        if start < next || !is_source(line) {
            continue;
        }
        next = page.end_of(start, |line| is_source(line) || is_caret(line)).min(range.end);
        let is_pointed = |index: &usize| {
            let line = page.line(*index);
            is_source(line) && (line.trim_start().starts_with(POINTERS) || is_caret(page.line(index + 1)))
        };
        if (start..next).any(|index| is_pointed(&index)) {
            pointed.extend((start..next).filter(is_pointed));
            page.noise_all((start..next).filter(|index| !is_pointed(index)));
        }
    }
    pointed
}

pub fn is_source(line: &str) -> bool {
    let numbered = line.trim_start().trim_start_matches(POINTERS).trim_start();
    let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.len() < numbered.len() && rest.strip_prefix(' ').unwrap_or(rest).starts_with(GUTTERS)
}

pub(super) fn is_caret(line: &str) -> bool {
    let marks = line.trim().trim_start_matches(GUTTERS).trim_start();
    !marks.is_empty() && consists_of(marks, "^~")
}
