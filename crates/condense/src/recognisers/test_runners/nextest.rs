//! cargo-nextest, with each failure's output indented or under `--- STDOUT` lines.

use std::ops::Range;

use super::cargo_test::BACKTRACE_HINT;
use crate::formats::test_run::dialect::{Dialect, Extent, Role, below};
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const NEXTEST: Recogniser = Recogniser {
    name: "nextest",
    reads: "cargo nextest",
    cues: &[" Nextest run ID ", "    PASS [ ", "    FAIL [ ", "  Summary [ "],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["PASS [*] (*) {*}", "PASS [*] {*}"]),
        (Role::Skipped, &["SKIP [*] (*) {*}", "SKIP [*] {*}"]),
        (Role::Start, &["Starting # test* across *"]),
        (Role::Verdict, &["Summary [*] *"]),
        (
            Role::Started,
            &[
                "START [*] (*) {*}",
                "START [*] {*}",
                "*SLOW [>*] (*) {*}",
                "*SLOW [>*] {*}",
                "TRY # TRMNTG [*] (*) {*}",
                "TERMINATING [*] (*) {*}",
            ],
        ),
        (
            Role::Notice,
            &[
                "TRY # PASS [*",
                "FLAKY *[*",
                "LEAK [*",
                "SLOW [*",
                "^error: test run failed",
                "^warning: * not run due to *",
            ],
        ),
        (
            Role::Title,
            &[
                "FAIL [*] (*) {*}",
                "FAIL [*] {*}",
                "TRY # * [*] (*) {*}",
                "TRY # * [*] {*}",
                "SIG* [*] (*) {*}",
                "SIG* [*] {*}",
                "TIMEOUT [*] (*) {*}",
                "TIMEOUT [*] {*}",
                "ABORT [*] {*}",
                "LEAK-FAIL [*] {*}",
            ],
        ),
        (
            Role::Chatter,
            &[
                "^────────────",
                "Nextest run ID *",
                "Cancelling due to *",
                "Canceling due to *",
                "RETRY #/# [*",
                "DELAY #/# [*",
            ],
        ),
    ],
    asides: &[
        "stdout ───",
        "stderr ───",
        "output ───",
        "--- STD*: * ---",
        "──── STD*: *",
        "running 1 test",
        "test * ... FAILED",
        "failures:",
        "test result: FAILED. 0 passed; 1 failed; *",
        BACKTRACE_HINT,
        "stack backtrace:",
    ],
    places: &["thread '* panicked at {*}"],
    reports_follow_verdict: true,
    extent,
    ..Dialect::PLAIN
};

/// The harness lists the test's name once more, where no pattern could tell it from what the test printed.
fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    let name = page.line(title).rsplit(' ').next();
    for (index, line) in page.open_in(title + 1..room.end) {
        if page.above(index).trim() == "failures:" && Some(line.trim()) == name {
            page.noise(index);
        }
    }
    below(page, title, room)
}
