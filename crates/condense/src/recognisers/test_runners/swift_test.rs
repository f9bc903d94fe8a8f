//! XCTest and Swift Testing, under `swift test` or xcodebuild, and xcodebuild's build steps.

use crate::formats::test_run::dialect::{Dialect, Role};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, starts_with_any};

pub const SWIFT_TEST: Recogniser = Recogniser {
    name: "swift-test",
    reads: "swift test, xcodebuild test",
    cues: &[
        "\nTest Suite '",
        "\nTest Case '",
        "\nTest case '",
        " Test run started.\n",
        " Test run with ",
        "' from project '",
    ],
    programs: &[],
    read,
};

const XCTEST: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["Test Case '{*}' passed (*", "Test case '{*}' passed on *"]),
        (Role::Started, &["Test Case '{*}' started*"]),
        (Role::Skipped, &["Test Case '{*}' skipped (*"]),
        (Role::Failed, &["Test Case '{*}' failed (*", "Test case '{*}' failed on *"]),
        (Role::Title, &["^*:#: error: {*} : *"]),
        (Role::Start, &["Test Suite 'All tests' started at *", "Test Suite 'Selected tests' started at *"]),
        (
            Role::Verdict,
            &[
                "{Test Suite 'All tests' *} at *",
                "{Test Suite 'Selected tests' *} at *",
                "^* TEST SUCCEEDED *",
                "^* TEST FAILED *",
            ],
        ),
        (Role::Subtotal, &["Executed # test*, with *"]),
        (Role::Progress, &["Test Suite '*' * at *", "Test suite '*' started on *"]),
    ],
    title_has_message: true,
    ..Dialect::PLAIN
};

/// Each line starts with a symbol that depends on the terminal.
const SWIFT_TESTING: Dialect = Dialect {
    lines: &[
        (Role::Start, &["* Test run started."]),
        (Role::Verdict, &["* Test run with # test* after *"]),
        (Role::Progress, &["* Test case passing # argument* started."]),
        (Role::Passed, &["* Test {*} with # test cases passed after # seconds."]),
        (Role::Failed, &["* Test {*} with # test cases failed after *"]),
        (Role::Passed, &["* Test {*} passed after # seconds.", "* Suite {*} passed after # seconds."]),
        (Role::Started, &["* Test {*} started.", "* Suite {*} started."]),
        (Role::Title, &["* Test {*} recorded an issue *"]),
        (Role::Failed, &["* Test {*} failed after *", "* Suite {*} failed after *"]),
        (Role::Chatter, &["* Testing Library Version: *", "* Target Platform: *"]),
    ],
    title_has_message: true,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    XCTEST.read(page);
    SWIFT_TESTING.read(page);
    // A build step is its title, `cd` to its folder, and its command lines. Diagnostics follow with no indent.
    for (index, line) in page.open() {
        if fits(line, "* (in target '*' from project '*')") && page.line(index + 1).starts_with("    cd ") {
            let is_command = |line: &str| {
                starts_with_any(line, &["    cd ", "    /", "    builtin-", "    export ", "    write-file "])
            };
            page.noise_all(index..page.end_of(index + 1, is_command));
        }
    }
}
