//! The spec reporter of `node --test`.

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::recognisers::Recogniser;

pub const NODE_TEST: Recogniser = Recogniser {
    name: "node-test",
    reads: "node --test",
    cues: &["\nℹ tests ", "\nℹ pass ", "\n✖ failing tests:", "\n▶ "],
    programs: &[],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Skipped, &["﹣ {*} (#ms) # *", "✔ {*} (#ms) # *"]),
        (Role::Passed, &["✔ {*} (#ms)", "▶ {*} (#ms)"]),
        (Role::Started, &["▶ {*}"]),
        (Role::Title, &["✖ {*} (#ms)"]),
        (Role::Heading, &["^test at *:#:#"]),
        (
            Role::Chatter,
            &["^✖ failing tests:", "ℹ suites #", "ℹ cancelled 0", "ℹ skipped 0", "ℹ todo 0", "ℹ duration_ms #"],
        ),
        (Role::Verdict, &["ℹ tests #", "ℹ pass #", "ℹ fail #"]),
    ],
    asides: &["generatedMessage: *", "code: 'ERR_ASSERTION',", "operator: '*", "diff: 'simple'"],
    extent: indented,
    reports_follow_verdict: true,
    ..Dialect::PLAIN
};
