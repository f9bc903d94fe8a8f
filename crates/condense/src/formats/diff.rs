//! Unified diffs. Every line of a hunk stays exact; a file's header becomes one line, and a lock file's hunks a count.

use std::ops::Range;

use crate::page::{Page, Rank};
use crate::text::scan::{fits, fits_any, starts_with_any};

const GENERATED: &[&str] = &["*.lock", "*-lock.json", "*-lock.yaml", "*go.sum", "*npm-shrinkwrap.json", "*.lock.json"];
/// A lock file's change this short is as quick to read as a note about it.
const FEW_LINES: usize = 12;
const HEADER_FACTS: &[&str] =
    &["new file ", "deleted file ", "old mode ", "new mode ", "similarity ", "rename ", "copy ", "Binary files "];

struct Hunk {
    lines: Range<usize>,
    /// Whether it has just the lines that its header announces.
    is_whole: bool,
}

pub fn read(page: &Page) {
    let mut index = 0;
    while index < page.len() {
        let line = page.line(index);
        if !page.is_open(index) {
            index += 1;
        } else if let Some(paths) = line.strip_prefix("diff --git ") {
            index = read_file(page, index, same_path(paths));
        } else if line.starts_with("--- ") && page.line(index + 1).starts_with("+++ ") {
            page.keep_all(index..index + 2, Rank::Name);
            index += 2;
        } else if let Some(hunk) = hunk(page, index) {
            page.keep_all(hunk.lines.clone(), Rank::Content);
            index = hunk.lines.end;
        } else {
            index += 1;
        }
    }
}

/// Keeps exact what `head`, `tail` or `grep` parted from its hunk's header.
pub fn keep_loose_lines(page: &Page) {
    for (index, line) in page.open() {
        if line.starts_with(['+', '-']) && !starts_with_any(line, &["--- PASS", "--- FAIL"]) {
            page.keep(index, Rank::Content);
        }
    }
}

/// Whether a diff could have this line, in a hunk or in a header.
pub fn may_hold(line: &str) -> bool {
    starts_with_any(line, &[" ", "+", "-", "@@", "\\", "diff --", "index "]) || starts_with_any(line, HEADER_FACTS)
}

/// The path in `a/PATH b/PATH`, unless the two differ.
fn same_path(paths: &str) -> Option<&str> {
    let (old, new) = paths.split_at_checked(paths.len() / 2)?;
    old.strip_prefix("a/").filter(|path| new.strip_prefix(" b/") == Some(path))
}

/// Returns the index after the file's last hunk.
fn read_file(page: &Page, start: usize, path: Option<&str>) -> usize {
    match path {
        Some(path) => page.rewrite(start, format!("diff --git {path}"), Rank::Name),
        None => page.keep(start, Rank::Name),
    }
    let is_in_header = |path: &str| page.line(start).contains(path.trim_end());
    let mut index = start + 1;
    loop {
        let line = page.line(index);
        let is_new_or_gone =
            || (start..index).any(|at| starts_with_any(page.line(at), &["new file ", "deleted file "]));
        match line {
            _ if fits(line, "index *..*") && page.may_leave_out() => page.noise(index),
            "--- /dev/null" | "+++ /dev/null" if page.may_leave_out() && is_new_or_gone() => page.noise(index),
            _ if starts_with_any(line, &["--- a/", "+++ b/"]) && is_in_header(&line["--- ".len()..]) => {
                page.merge(index)
            }
            _ if starts_with_any(line, HEADER_FACTS) => page.keep(index, Rank::Name),
            _ if starts_with_any(line, &["index ", "--- ", "+++ "]) => page.keep(index, Rank::Content),
            _ => break,
        }
        index += 1;
    }

    let hunks: Vec<Hunk> = std::iter::successors(hunk(page, index), |earlier| hunk(page, earlier.lines.end)).collect();
    let end = hunks.last().map_or(index, |hunk| hunk.lines.end);
    if path.is_some_and(|path| is_unasked_lock_file(page, path)) && end - index > FEW_LINES && page.may_leave_out() {
        // What follows a hunk that was cut short may be another command's output.
        let is_sure = |hunk: &&Hunk| hunk.is_whole || page.command.sole_origin().is_some();
        let gone = index..hunks.iter().take_while(is_sure).last().map_or(index, |hunk| hunk.lines.end);
        let count = |sign| page.lines[gone.clone()].iter().filter(|line| line.starts_with(sign)).count();
        if !gone.is_empty() {
            page.note(index, format!("lock file's hunks left out: +{} -{}", count('+'), count('-')));
            page.noise_all(gone);
        }
    }
    page.keep_all(index..end, Rank::Content);
    end
}

fn is_unasked_lock_file(page: &Page, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_asked_for = page.command.origins().any(|program| program.args.iter().any(|arg| arg.ends_with(name)));
    fits_any(name, GENERATED) && !is_asked_for
}

fn hunk(page: &Page, start: usize) -> Option<Hunk> {
    let header = page.line(start);
    if header.starts_with("@@@ -") {
        let end = page.end_of(start + 1, |line| line.starts_with([' ', '+', '-']));
        return Some(Hunk { lines: start..end, is_whole: false });
    }
    let (old, new) = header.strip_prefix("@@ -")?.split_once(" @@")?.0.split_once(" +")?;
    let length = |range: &str| range.split_once(',').map_or(Some(1), |(_, length)| length.parse::<i64>().ok());
    let (mut old, mut new) = (length(old)?, length(new)?);
    let end = page.end_of(start + 1, |line| {
        let (in_old, in_new) = match line.as_bytes().first() {
            Some(b'\\') => return true,
            Some(b' ') | None => (1, 1),
            Some(b'-') => (1, 0),
            Some(b'+') => (0, 1),
            _ => return false,
        };
        let belongs = old >= in_old && new >= in_new;
        if belongs {
            (old, new) = (old - in_old, new - in_new);
        }
        belongs
    });
    Some(Hunk { lines: start..end, is_whole: (old, new) == (0, 0) })
}
