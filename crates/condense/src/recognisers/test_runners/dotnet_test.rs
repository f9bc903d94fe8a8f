//! `dotnet test` with VSTest's console logger, for xUnit, NUnit and MSTest.

use crate::formats::test_run::dialect::{Dialect, Role};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::fits;

pub const DOTNET_TEST: Recogniser = Recogniser {
    name: "dotnet-test",
    reads: "dotnet test",
    cues: &["\nTest run for ", "!  - Failed: ", "\nTotal tests: ", "\n  Error Message:\n"],
    programs: &[],
    read,
};

fn read(page: &Page) {
    // Without its name, what a passing test printed would read as the failure's above it.
    let has_output = |index: &usize| fits(page.line(index + 1), "  * Messages:");
    page.keep_all(page.find(|line| line.starts_with("  Passed ")).into_iter().filter(has_output), Rank::Detail);
    DIALECT.read(page);
}

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^  Passed * [*s]"]),
        (Role::Skipped, &["^  Skipped *"]),
        // One project runs once for each framework, and only this line says which.
        (Role::Notice, &["^Test run for *", "^  Failed to *"]),
        // A test that never began has no duration.
        (Role::Title, &["^  Failed {*} [*s]", "^  Failed {*}"]),
        (Role::Failed, &["^[xUnit.net *] {*} [FAIL]"]),
        (
            Role::Verdict,
            &[
                "^*!  - Failed: *",
                "^Test Run Successful.",
                "^Test Run Failed.",
                "^Total tests: #",
                "^Test summary: total: *",
            ],
        ),
        (Role::Notice, &["^Test Run Aborted.", "^The active test run was aborted*"]),
        (
            Role::Progress,
            &[
                "^  * -> *.dll",
                "^[xUnit.net *]   Discover*: *",
                "^[xUnit.net *]   Starting: *",
                "^[xUnit.net *]   Finished: *",
            ],
        ),
        (
            Role::Chatter,
            &[
                "Determining projects to restore...",
                "All projects are up-to-date for restore.",
                "^Microsoft (R) Test Execution *",
                "^VSTest version *",
                "^Copyright (c) Microsoft *",
                "^Starting test execution, please wait...",
                "^A total of # test files matched *",
                "^[xUnit.net *] xUnit.net VSTest Adapter *",
            ],
        ),
    ],
    asides: &["Error Message:", "Stack Trace:", "--- End of stack trace from previous location*"],
    ..Dialect::PLAIN
};
