//! CTest, and GoogleTest, whose output it often shows.

use rustc_hash::FxHashSet;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, capture_any};
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const CTEST: Recogniser = Recogniser {
    name: "ctest",
    reads: "ctest",
    cues: &["\nTest project ", "% tests passed, ", "   Passed  "],
    programs: &[],
    read,
};

pub const GOOGLETEST: Recogniser = Recogniser {
    name: "googletest",
    reads: "GoogleTest programs",
    cues: &["\n[ RUN      ] ", "\n[  PASSED  ] "],
    programs: &[],
    read: |page| GTEST.read(page),
};

const PASSED: &str = r"#/# Test *\##: {*} .* Passed *sec";

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &[PASSED]),
        (Role::Skipped, &[r"#/# Test *\##: {*} .*Skipped *sec", r"#/# Test *\##: {*} .*Not Run (Disabled) *sec"]),
        (Role::Title, &[r"#/# Test *\##: {*} ..*sec"]),
        (Role::Started, &["Start *#: {*}"]),
        (Role::Start, &["^Test project *"]),
        (Role::Verdict, &["^#% tests passed*"]),
        (
            Role::Chatter,
            &[
                "^Internal ctest changing into directory: *",
                "^UpdateCTestConfiguration *",
                "^*onstructing a list of tests",
                "^Updating test list for fixtures",
                "^Added # tests to meet fixture requirements",
                "^Checking test dependency graph*",
                "^test #",
                "^#: Test timeout computed to be: #",
                "^#: Working Directory: *",
                "^Errors while running CTest",
            ],
        ),
    ],
    ..Dialect::PLAIN
};

const GTEST: Dialect = Dialect {
    lines: &[
        (Role::Started, &["^[ RUN      ] {*}"]),
        (Role::Passed, &["^[       OK ] {*} (# ms)"]),
        (Role::Skipped, &["^[  SKIPPED ] {*} (# ms)"]),
        (Role::Start, &["^[==========] Running # test*"]),
        (
            Role::Verdict,
            &["^[==========] # test* ran.*", "^[  PASSED  ] # test*", "^{[  FAILED  ] # test*}, listed below:"],
        ),
        (Role::Title, &["^[  FAILED  ] {*}, where * (# ms)", "^[  FAILED  ] {*} (# ms)"]),
        (Role::Failed, &["^[  FAILED  ] {*}, where *", "^[  FAILED  ] {*}"]),
        (Role::Chatter, &["^[----------] *", "^Running main() from *"]),
    ],
    places: &["{*:#}: Failure"],
    extent: |page, title, room| {
        let start = (room.start..title).rev().take_while(|at| page.is_open(*at)).last().unwrap_or(title);
        Extent { title: title..title + 1, body: start..title }
    },
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    // With -V each test's lines start with its number.
    let passes = page.open().filter(|(_, line)| capture_any(line, &[PASSED]).is_some());
    let passed: FxHashSet<&str> = passes.filter_map(|(_, line)| line.split(['#', ':']).nth(1)).collect();
    let passed_its_test =
        |line: &str| line.split_once(": Test command: ").is_some_and(|(test, _)| passed.contains(test));
    page.noise_all(page.find(passed_its_test));
    DIALECT.read(page);
}
