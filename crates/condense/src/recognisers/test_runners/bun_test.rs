//! `bun test`, which names a failure after its report.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below};
use crate::formats::trace;
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const BUN_TEST: Recogniser = Recogniser {
    name: "bun-test",
    reads: "bun test",
    cues: &["\nbun test v", "\n(pass) ", "\n(fail) ", " fail\n"],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const BETWEEN_TESTS: &str = "# Unhandled error between tests";

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^(pass) *", "^✓ * [#ms]"]),
        (Role::Skipped, &["^(skip) *", "^(todo) *"]),
        (Role::Start, &["^bun test v#*"]),
        (Role::Title, &["^(fail) {*} [#ms]", "^(fail) {*}", "^✗ {*} [#ms]", r"\# Unhandled error between tests"]),
        (Role::File, &["^{*.test.*}:", "^{*.spec.*}:", "^{*_test.*}:", "^{*_spec.*}:"]),
        (Role::Heading, &["^# tests failed:", "^# tests skipped:", "^# tests todo:"]),
        (Role::Verdict, &["^ # pass", "^ # skip", "^ # todo", "^ # fail", "^ # error*", "^Ran # test* across *"]),
        (Role::Progress, &["^ # expect() calls"]),
    ],
    signs: &["(pass) *", "(fail) *"],
    extent,
    prints_above_result: true,
    ..Dialect::PLAIN
};

/// A report starts at its excerpt or its `error:` line. What comes before that was printed.
fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    if page.line(title) == BETWEEN_TESTS {
        let closing_rule = (title + 2..room.end).find(|at| page.line(*at).starts_with("-----"));
        return below(page, title, room.start..closing_rule.map_or(room.end, |rule| rule + 1));
    }
    let above = (room.start..title).rev().take_while(|at| page.is_open(*at));
    let is_source = |at: &usize| trace::is_source(page.line(*at));
    let excerpt = above.clone().skip_while(|at| !is_source(at)).take_while(is_source).last();
    let start = excerpt.or_else(|| above.clone().find(|at| page.line(*at).starts_with("error: ")));
    // A test that timed out has no report above it, only a remark below.
    let timed_out = page.line(title + 1).starts_with("  ^ ");
    Extent { title: title..title + 1, body: start.filter(|_| !timed_out).unwrap_or(title)..title }
}
