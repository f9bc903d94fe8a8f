//! The spec reporter of `node --test`.

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::fits;

pub const NODE_TEST: Recogniser = Recogniser {
    name: "node-test",
    reads: "node --test",
    cues: &["\nℹ tests ", "\nℹ pass ", "\n✖ failing tests:", "\n▶ "],
    programs: &["node --test"],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Skipped, &[r"﹣ {*} (#ms) \# *", r"✔ {*} (#ms) \# *"]),
        (Role::Passed, &["✔ {*} (#ms)"]),
        (Role::AllPassed, &["▶ {*} (#ms)"]),
        (Role::Started, &["▶ {*}"]),
        (Role::Title, &["✖ {*} (#ms)"]),
        (Role::Heading, &["^test at *:#:#"]),
        (
            Role::Chatter,
            &["^✖ failing tests:", "ℹ suites #", "ℹ cancelled 0", "ℹ skipped 0", "ℹ todo 0", "ℹ duration_ms #"],
        ),
        (Role::Verdict, &["ℹ tests #", "ℹ pass #", "ℹ fail #"]),
    ],
    signs: &["✖ failing tests:"],
    asides: &["generatedMessage: *", "code: 'ERR_ASSERTION',", "operator: '*", "diff: 'simple'"],
    extent: indented,
    reports_follow_verdict: true,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    // What a test says with `diagnostic()` stands below its result, which must stay to own it.
    let is_remark = |line: &str| line.trim_ascii_start().starts_with("ℹ ") && !fits(line, "ℹ tests #");
    let passes = page.find(|line| fits(line.trim_ascii_start(), "✔ * (#ms)"));
    page.keep_all(passes.into_iter().filter(|index| is_remark(page.line(index + 1))), Rank::Detail);
    DIALECT.read(page);
}
