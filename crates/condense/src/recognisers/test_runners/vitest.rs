//! Vitest.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below, below_while};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{is_blank, starts_with_any};

pub const VITEST: Recogniser = Recogniser {
    name: "vitest",
    reads: "vitest",
    cues: &["\n RUN  v", "\n Test Files  ", "⎯⎯⎯⎯"],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Notice, &["✓ * (retry x#)*"]),
        (Role::AllPassed, &["^ ✓ * (# test*)*"]),
        (Role::Passed, &["^ ✓ *", "~✓ *"]),
        (Role::Skipped, &["↓ *"]),
        (Role::Start, &["^ RUN  v#*"]),
        (Role::Failed, &["× {*} #ms", "× {*} #ms (*)", "× {*}"]),
        (Role::Echo, &["→ *"]),
        (Role::Heading, &["^ ❯ * (# test*)*"]),
        (Role::Printed, &["^stdout | {*}", "^stderr | {*}"]),
        (Role::Chatter, &["^⎯*[#/#]⎯*", "^⎯* Failed Tests # ⎯*", "^⎯* Failed Suites # ⎯*", "Start at  #:#:#"]),
        (Role::Chatter, &["^This might cause false positive tests. *"]),
        (Role::Notice, &["^⎯* Unhandled Errors ⎯*"]),
        (Role::Title, &["^ FAIL  {*}", "^⎯* {*} ⎯*"]),
        (Role::Verdict, &["^ Test Files  *", "^      Tests  *", "^     Errors  *", "{Duration  *} (transform *)"]),
    ],
    signs: &["⎯*[#/#]⎯*", " FAIL  *"],
    asides: &[
        "- The error was thrown, while Vitest was running this test.",
        "- If the error occurred after the test had been completed, *",
    ],
    extent,
    ..Dialect::PLAIN
};

/// A diff's lines can look like anything, so a report ends only at a rule, the next title or the verdict.
fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    match page.line(title).starts_with("std") {
        // What a test printed runs at least to the next blank line, whatever it looks like.
        true => below(page, title, room.start..room.end.max(page.end_of(title + 1, |line| !is_blank(line)))),
        false => below_while(page, title, |line| !starts_with_any(line, &["⎯", " FAIL  ", " Test Files  "])),
    }
}
