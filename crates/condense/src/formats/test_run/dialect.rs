//! A runner's output, described as patterns and the role of the lines that fit them.
//!
//! Patterns are those of `scan::fits`, with two additions. A pattern is tried after the line's indent; one that
//! starts with `~` wants an indent of two or more, and one that starts with `^` spells its indent out. Braces
//! enclose the part that names a test or a file: `✕ {*} (# ms)`.

use std::ops::Range;

use crate::page::Page;
use crate::text::scan::{consists_of, fits, indent, is_blank};

/// How much of a line may stand before a name, and how much after it. The bound keeps matching linear.
const MAX_AFFIX_BYTES: usize = 300;
const MIN_RULE_CHARS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Opens a run. What comes before it is another program's.
    Start,
    /// A line of the runner's own counts. With braces, only that part stays.
    Verdict,
    /// The counts of one suite, which go if a verdict follows.
    Subtotal,
    Passed,
    /// A file or suite whose tests all passed.
    AllPassed,
    Skipped,
    /// Announces a test. Stays if no result names that test, or if the test's output follows.
    Started,
    /// Mentions a failure. Goes if a report names it too.
    Failed,
    /// Repeats a report's message below a `Failed` line, and goes with that.
    Echo,
    /// The title of a failure's report.
    Title,
    /// The title of a further attempt at the test before.
    Retry,
    /// Heads what a test printed, and names its file or class. Empty braces: the line before names that.
    Printed,
    /// Heads all that one file printed and reported.
    File,
    /// Stays if something below it does.
    Heading,
    /// Always stays, without its padding.
    Notice,
    /// Goes if the run has a verdict.
    Progress,
    /// Always goes.
    Chatter,
    /// Dots and rules, in any dialect. They go ahead of a verdict, but never end a report.
    Filler,
}

/// Where a failure's report lies.
pub struct Extent {
    pub title: Range<usize>,
    pub body: Range<usize>,
}

/// Finds the report of the title at an index, given the stretch around it in which no other line has a role.
pub type FindExtent = fn(&Page, usize, Range<usize>) -> Extent;

pub struct Dialect {
    /// The first pattern that fits gives a line its role. Within a report, no line has one.
    pub lines: &'static [(Role, &'static [&'static str])],
    /// For a runner whose cues a script could print too: lines that prove it. So do its name in the command, a `Start`
    /// and a `Verdict`.
    pub signs: &'static [&'static str],
    /// Lines of a report that say nothing.
    pub asides: &'static [&'static str],
    /// Lines of a report that give a place, in braces, and are no stack frame.
    pub places: &'static [&'static str],
    /// Lines of a report that differ from test to test, and are said only for the first with each error.
    pub incidental: &'static [&'static str],
    pub extent: FindExtent,
    pub reports_follow_verdict: bool,
    /// Whether a title also says what went wrong, so that no other report can stand for it.
    pub title_has_message: bool,
    /// Whether suites are bare names, with their tests indented by two more spaces.
    pub nests: bool,
    /// Whether what a test prints stands above its result, with no header.
    pub prints_above_result: bool,
    /// The part of a name that a report and a `Failed` line have in common.
    pub short_name: fn(&str) -> &str,
}

/// A line that has a role.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub index: usize,
    pub role: Role,
    pub name: &'a str,
}

impl Dialect {
    pub const PLAIN: Self = Self {
        lines: &[],
        signs: &[],
        asides: &[],
        places: &[],
        incidental: &[],
        extent: below,
        reports_follow_verdict: false,
        title_has_message: false,
        nests: false,
        prints_above_result: false,
        short_name: |name| name,
    };

    pub(super) fn classify<'a>(&self, index: usize, line: &'a str) -> Option<Known<'a>> {
        if is_blank(line) {
            return None;
        }
        let listed = self.lines.iter().find_map(|(role, patterns)| Some((*role, capture_any(line, patterns)?)));
        let (role, name) = listed.or_else(|| (is_rule(line) || is_dots(line)).then_some((Role::Filler, "")))?;
        Some(Known { index, role, name })
    }
}

/// The body is all up to the next line that has a role.
pub fn below(_: &Page, title: usize, room: Range<usize>) -> Extent {
    Extent { title: title..title + 1, body: title + 1..room.end }
}

/// The body is what is indented further than the title.
pub fn indented(page: &Page, title: usize, _: Range<usize>) -> Extent {
    let depth = indent(page.line(title));
    below_while(page, title, |line| is_blank(line) || indent(line) > depth)
}

/// The body is the lines that `belong`, even if they look like lines with a role, as a quoted test run does.
pub fn below_while(page: &Page, title: usize, belongs: impl Fn(&str) -> bool) -> Extent {
    below(page, title, title..page.end_of(title + 1, belongs))
}

/// The part in braces of the first pattern that fits, or the whole line if it has none.
pub fn capture_any<'a>(line: &'a str, patterns: &[&str]) -> Option<&'a str> {
    let line = line.trim_ascii_end();
    let bare = line.trim_ascii_start();
    patterns.iter().find_map(|pattern| match pattern.as_bytes()[0] {
        b'^' => capture(line, &pattern[1..]),
        b'~' if line.len() - bare.len() < 2 => None,
        b'~' => capture(bare, &pattern[1..]),
        _ => capture(bare, pattern),
    })
}

fn capture<'a>(text: &'a str, pattern: &str) -> Option<&'a str> {
    // Most lines differ from most patterns at one end.
    let clash = |a: Option<u8>, b: Option<u8>| a != b && !matches!(b, Some(b'*' | b'#' | b'{' | b'}' | b'\\'));
    if clash(text.bytes().next(), pattern.bytes().next())
        || clash(text.bytes().next_back(), pattern.bytes().next_back())
        || !pattern.split(['*', '#', '{', '}', '\\']).all(|literal| text.contains(literal))
    {
        return None;
    }
    let Some((before, (inner, after))) = split_at(pattern, '{').and_then(|(a, rest)| Some((a, split_at(rest, '}')?)))
    else {
        return fits(text, pattern).then(|| text.trim_ascii_start());
    };
    let head =
        (0..=text.len().min(MAX_AFFIX_BYTES)).find(|at| text.get(..*at).is_some_and(|head| fits(head, before)))?;
    let rest = &text[head..];
    let mut cuts = (rest.len().saturating_sub(MAX_AFFIX_BYTES)..=rest.len()).rev();
    let name = &rest[..cuts.find(|at| rest.get(*at..).is_some_and(|tail| fits(tail, after)))?];
    fits(name, inner).then(|| name.trim_ascii())
}

/// Splits a pattern at its first `brace` that is not escaped.
fn split_at(pattern: &str, brace: char) -> Option<(&str, &str)> {
    let (at, _) = pattern.match_indices(brace).find(|(at, _)| !pattern[..*at].ends_with('\\'))?;
    Some((&pattern[..at], &pattern[at + 1..]))
}

pub(super) fn is_rule(line: &str) -> bool {
    let line = line.trim_ascii();
    consists_of(line, "-=─⎯┌┐└┘├┤") && line.chars().count() >= MIN_RULE_CHARS
}

/// `..F.s`, with or without a count such as `65 / 93 ( 69%)`.
fn is_dots(line: &str) -> bool {
    let line = line.trim_ascii();
    let (marks, count) = line.split_once(' ').unwrap_or((line, ""));
    let is_plausible = marks.contains(['.', '·', '․']) || consists_of(marks, "FE");
    consists_of(marks, ".·․FESIRWDNTsx*°×±!,")
        && is_plausible
        && (count.is_empty() || fits(count.trim_ascii_start(), "# / # (*%)"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_take_all_that_the_ends_leave() {
        assert_eq!(capture_any("  ✕ waits (5 ms) (12 ms)", &["✕ {*} (# ms)"]), Some("waits (5 ms)"));
        assert_eq!(capture_any("12) a) b", &["#) {*}"]), Some("a) b"));
        assert_eq!(capture_any("ERROR: disk full", &["ERROR: {* (*)}"]), None);
    }

    #[test]
    fn escaped_braces_are_text() {
        assert_eq!(capture_any("{a} * b", &[r"\{{*}\} \* b"]), Some("a"));
    }

    #[test]
    fn the_indent_counts_when_asked() {
        assert_eq!(capture_any(" ✓ built", &["~✓ *"]), None);
        assert_eq!(capture_any("  1) a", &["^  #) {*}"]), Some("a"));
        assert_eq!(capture_any("    1) a", &["^  #) {*}"]), None);
    }
}
