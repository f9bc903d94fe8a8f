//! Jest.

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::recognisers::Recogniser;

pub const JEST: Recogniser = Recogniser {
    name: "jest",
    reads: "jest",
    cues: &["\nTest Suites: ", "\nPASS ", "\nFAIL ", "\n PASS  ", "\n FAIL  ", "\n  ● "],
    programs: &["jest"],
    read: |page| DIALECT.read(page),
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["~✓ *", "~√ *"]),
        (Role::AllPassed, &["PASS {*.js*}", "PASS {*.ts*}", "PASS {*.mjs*}", "PASS {*.cjs*}"]),
        (Role::File, &["FAIL {*.*s*} (# s*)", "FAIL {*.js*}", "FAIL {*.ts*}", "FAIL {*.mjs}", "FAIL {*.cjs}"]),
        (Role::Skipped, &["○ skipped *", "✎ todo *"]),
        (Role::Failed, &["~✕ {*} (# ms)", "~✕ {*} (# s)", "~✕ {*}"]),
        (Role::Printed, &["^  ● Console{}"]),
        (Role::Title, &["^  ● {*}"]),
        (Role::Verdict, &["^Test Suites: *", "^Tests: * total"]),
        (Role::Heading, &["^Summary of all failing tests"]),
        (Role::Progress, &["^Snapshots:   0 total", "^Ran all test suites*"]),
        (Role::Notice, &["^Snapshots: * total", "^Time: * s*"]),
    ],
    signs: &["*PASS *.test.*", "*PASS *.spec.*", "*FAIL *.test.*", "*FAIL *.spec.*", "*PASS *__tests__/*", "  ● * › *"],
    extent: indented,
    nests: true,
    ..Dialect::PLAIN
};
