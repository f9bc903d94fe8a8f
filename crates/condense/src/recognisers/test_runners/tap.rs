//! The Test Anything Protocol, and the summaries of the tools that speak it.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below, indented};
use crate::page::{Fate, Page};
use crate::recognisers::Recogniser;
use crate::text::scan::fits;

pub const TAP: Recogniser = Recogniser {
    name: "tap",
    reads: "TAP: node --test, tape, bats, prove",
    cues: &["\nTAP version ", "\nok 1 ", "\nnot ok ", "# Subtest: ", "\n1..", " wallclock secs "],
    programs: &[],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (
            Role::Skipped,
            &["ok # - {*} # SKIP*", "ok # * # SKIP*", "ok # * # skip*", "not ok # - {*} # TODO*", "not ok # * # TODO*"],
        ),
        (Role::Passed, &["ok # - {*}", "ok # {*}", "ok #", "^*.t ..* ok"]),
        (Role::Started, &["# Subtest: {*}"]),
        (Role::Title, &["not ok # - {*}", "not ok # {*}", "not ok #"]),
        (
            Role::Chatter,
            &["^TAP version #", "duration_ms: #", "type: 'suite'", "type: 'test'", "~---", "~...", "~1..#"],
        ),
        (
            Role::Progress,
            &["^1..#", "^ok", "^# suites #", "^# cancelled 0", "^# skipped 0", "^# todo 0", "^# duration_ms #"],
        ),
        (Role::Verdict, &["^# tests #", "^# pass *#", "^# fail *#", "^{Files=#, Tests=#}, * wallclock secs *"]),
        (Role::Heading, &["^*.t .*.", "^Test Summary Report"]),
    ],
    asides: &[
        "---",
        "...",
        "duration_ms: #",
        "type: 'suite'",
        "type: 'test'",
        "failureType: 'testCodeFailure'",
        "failureType: 'subtestsFailed'",
        "code: 'ERR_TEST_FAILURE'",
        "code: 'ERR_ASSERTION'",
        "stack: |-",
    ],
    places: &["location: {*}", "at: {*:#:#*}"],
    extent,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    DIALECT.read(page);
    // tape, known by the two spaces in its count, names each test in a comment. For others a comment is printed text.
    if page.lines.iter().any(|line| fits(line, "# pass  #")) {
        for index in page.find(|line| line.starts_with("# ")) {
            let mut results = (index + 1..page.len()).take_while(|at| page.line(*at).starts_with("ok "));
            let last = results.try_fold(index, |_, at| (page.fate(at) == Fate::Noise).then_some(at));
            if last.is_some_and(|last| last > index && !page.line(last + 1).starts_with("not ok ")) {
                page.noise(index);
            }
        }
    }
}

/// The details are a block of YAML, or else comments.
fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    match page.line(title + 1).trim() == "---" {
        true => indented(page, title, room),
        false => {
            let is_comment = |at: &usize| page.line(*at).trim_start().starts_with('#');
            below(page, title, title..title + 1 + (title + 1..room.end).take_while(is_comment).count())
        }
    }
}
