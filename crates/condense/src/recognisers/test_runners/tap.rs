//! The Test Anything Protocol, and the summaries of the tools that speak it.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below, indented};
use crate::page::{Fate, Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, indent};

pub const TAP: Recogniser = Recogniser {
    name: "tap",
    reads: "TAP: node --test, tape, bats, prove",
    cues: &["\nTAP version ", "\nok 1 ", "\nnot ok ", "# Subtest: ", "\n1..", " wallclock secs "],
    programs: &["bats", "prove", "tape", "tap"],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (
            Role::Skipped,
            &[
                r"ok # - {*} \# SKIP*",
                r"ok # * \# SKIP*",
                r"ok # * \# skip*",
                r"ok # - {*} \# TODO*",
                r"not ok # - {*} \# TODO*",
                r"not ok # * \# TODO*",
            ],
        ),
        (Role::Passed, &["ok # - {*}", "ok # {*}", "ok #", "^*.t ..* ok"]),
        (Role::Started, &[r"\# Subtest: {*}"]),
        (Role::Title, &["not ok # - {*}", "not ok # {*}", "not ok #"]),
        (
            Role::Chatter,
            &["^TAP version #", "duration_ms: #", "type: 'suite'", "type: 'test'", "~---", "~...", "~1..#"],
        ),
        (
            Role::Progress,
            &[
                "^1..#",
                "^ok",
                r"^\# suites #",
                r"^\# cancelled 0",
                r"^\# skipped 0",
                r"^\# todo 0",
                r"^\# duration_ms #",
            ],
        ),
        (Role::Verdict, &[r"^\# tests #", r"^\# pass *#", r"^\# fail *#", "^{Files=#, Tests=#}, * wallclock secs *"]),
        (Role::Heading, &["^*.t .*.", "^Test Summary Report"]),
    ],
    signs: &["TAP version #", "1..#", r"*\# Subtest: *"],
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
    keep_passes_with_remarks(page);
    DIALECT.read(page);
    // tape, known by the two spaces in its count, names each test in a comment. For others a comment is printed text.
    if page.lines.iter().any(|line| fits(line, r"\# pass  #")) {
        for index in page.find(|line| line.starts_with("# ")) {
            let mut results = (index + 1..page.len()).take_while(|at| page.line(*at).starts_with("ok "));
            let last = results.try_fold(index, |_, at| (page.fate(at) == Fate::Noise).then_some(at));
            if last.is_some_and(|last| last > index && !page.line(last + 1).starts_with("not ok ")) {
                page.noise(index);
            }
        }
    }
}

/// Node puts what a test says with `diagnostic()` in comments below its result and that result's YAML.
fn keep_passes_with_remarks(page: &Page) {
    let is_start = |line: &str| line.trim_ascii_start().starts_with("# Subtest: ");
    for index in page.find(|line| fits(line.trim_ascii_start(), "ok # - *")) {
        if page.line(index + 1).trim_ascii() != "---" {
            continue;
        }
        let end = page.end_of(index + 1, |line| indent(line) > indent(page.line(index)));
        // A suite makes no remarks: a comment below it is what the next file printed.
        let is_suite = page.lines[index..end].iter().any(|line| line.trim_ascii() == "type: 'suite'");
        if !is_suite && page.line(end).trim_ascii_start().starts_with("# ") && !is_start(page.line(end)) {
            page.keep(index, Rank::Detail);
            page.noise_all(is_start(page.above(index)).then(|| index - 1));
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
