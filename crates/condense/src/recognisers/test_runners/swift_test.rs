//! XCTest and Swift Testing, under `swift test` or xcodebuild.

use crate::formats::test_run::dialect::{Dialect, Role, capture_any};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::contains_any;

pub const SWIFT_TEST: Recogniser = Recogniser {
    name: "swift-test",
    reads: "swift test, xcodebuild test",
    cues: &["\nTest Suite '", "\nTest Case '", "\nTest case '", " Test run started.\n", " Test run with "],
    programs: &[],
    read,
};

const XCTEST: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["Test Case '{*}' passed (*", "Test case '{*}' passed on *"]),
        (Role::Started, &["Test Case '{*}' started*"]),
        (Role::Skipped, &["Test Case '{*}' skipped (*", "Test case '{*}' skipped on *"]),
        (Role::Failed, &["Test Case '{*}' failed (*", "Test case '{*}' failed on *"]),
        (Role::Title, &["^*:#: error: {*} : *"]),
        (Role::Start, &["Test Suite 'All tests' started at *", "Test Suite 'Selected tests' started at *"]),
        (
            Role::Verdict,
            &[
                "{Test Suite 'All tests' *} at *",
                "{Test Suite 'Selected tests' *} at *",
                r"^\*\* TEST SUCCEEDED \*\**",
                r"^\*\* TEST FAILED \*\**",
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
        (Role::Progress, &["* Test case passing # argument* started.", "* Passing # argument* → * to *"]),
        (Role::Title, &["* Test {*} recorded an issue *", "* Test {*} recorded a known issue *"]),
        (Role::Passed, &["* Test {*} with # test case* passed after # seconds."]),
        (Role::Failed, &["* Test {*} with # test case* failed after *", "* Test {*} with # test case* known issue*."]),
        (Role::Passed, &["* Test {*} passed after # seconds.", "* Suite {*} passed after # seconds."]),
        (Role::Started, &["* Test {*} started.", "* Suite {*} started."]),
        (Role::Failed, &["* Test {*} failed after *", "* Suite {*} failed after *"]),
        (Role::Failed, &["* Test {*} passed after * known issue*.", "* Suite {*} passed after * known issue*."]),
        // The verdict does not count skipped tests.
        (Role::Notice, &["* Test * skipped.", "* Test * skipped: *", "* Suite * skipped.", "* Suite * skipped: *"]),
        (Role::Chatter, &["* Testing Library Version: *", "* Target Platform: *"]),
    ],
    title_has_message: true,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    XCTEST.read(page);
    // A line that has a word in the symbol's place is one that a test printed.
    let is_printed = |line: &str| {
        line.starts_with(|c: char| c.is_ascii())
            && SWIFT_TESTING.lines.iter().any(|(_, patterns)| capture_any(line, patterns).is_some())
    };
    if page.open().any(|(_, line)| !line.is_ascii() && contains_any(line, &[" Test ", " Suite "])) {
        page.keep_all(page.find(is_printed), Rank::Unknown);
        SWIFT_TESTING.read(page);
    }
}
