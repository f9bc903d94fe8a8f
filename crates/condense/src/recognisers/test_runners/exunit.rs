//! ExUnit, as `mix test` runs it, with dots or with `--trace`.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below_while};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{indent, is_blank};

pub const EXUNIT: Recogniser = Recogniser {
    name: "exunit",
    reads: "mix test",
    cues: &["\nRunning ExUnit with seed: ", "s sync)\n"],
    programs: &[],
    read: |page| DIALECT.read(page),
};

/// A report's lines have this indent however many digits its number has.
const REPORT_INDENT: usize = 5;

const DIALECT: Dialect = Dialect {
    lines: &[
        // The seed repeats the order of the tests, so it stays.
        (Role::Notice, &["^Running ExUnit with seed: #*", "^Randomized with seed #"]),
        (Role::Title, &["#) {* (*)}", "#) {*}: failure on setup_all callback*"]),
        (Role::Skipped, &[r"^  \* {*} (skipped) [L\##]", r"^  \* {*} (excluded) [L\##]"]),
        // Only its colour tells a failed test's line from this, but that test also has a report.
        (Role::Passed, &[r"^  \* {*} (#ms) [L\##]"]),
        (Role::Heading, &["^* [*.exs]"]),
        (Role::Verdict, &["^#*, # failure*", "^Result: #* passed*", "^Failed: # *"]),
        (Role::Progress, &["^Finished in # seconds (*s sync)"]),
    ],
    signs: &["^Running ExUnit with seed: #*"],
    asides: &["stacktrace:"],
    places: &["^     {*.exs:#}", "^       {*.exs:#: *}", "^       {*.ex:#: *}"],
    extent,
    ..Dialect::PLAIN
};

fn extent(page: &Page, title: usize, _: Range<usize>) -> Extent {
    below_while(page, title, |line| is_blank(line) || indent(line) >= REPORT_INDENT)
}
