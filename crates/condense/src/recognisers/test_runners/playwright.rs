//! Playwright's list, line and dot reporters.

use crate::formats::test_run::dialect::{Dialect, Role, below_while};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits_any, indent, is_blank};

pub const PLAYWRIGHT: Recogniser = Recogniser {
    name: "playwright",
    reads: "playwright test",
    cues: &[" worker\n", " workers\n", " workers, shard ", " › "],
    programs: &[],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &["^  ✓ *:#:# › *", "^  ok *:#:# › *", "^[#/#] *:#:# › *"]),
        (Role::Skipped, &["^  - *:#:# › *"]),
        (Role::Start, &["^Running # test* using # worker*"]),
        (Role::Title, &["^  #) {*:#:# › *} ─*", "^  #) {*:#:# › *}"]),
        (Role::Retry, &[r"^    Retry \## ─*"]),
        (
            Role::Failed,
            &[
                r"^  ✘ *# {*:#:# › *} (retry \##) (*)",
                "^  ✘ *# {*:#:# › *} (*)",
                "^    {*:#:# › *} ─*",
                "^    {*:#:# › *}",
            ],
        ),
        (
            Role::Verdict,
            &["^  # passed (*)", "^  # failed", "^  # flaky", "^  # skipped", "^  # interrupted", "^  # did not run"],
        ),
        (Role::Chatter, &[r"attachment \##: * ─*", "^To open last HTML report run:", "* playwright show-report"]),
    ],
    asides: &["─*─", r"attachment \##: * ─*", "Usage:", "* playwright show-trace *"],
    incidental: &[
        "Error Context: *",
        "*test-results/*.png",
        "*test-results/*.webm",
        "*test-results/*.zip",
        "*test-results/*.md",
    ],
    extent: |page, title, _| {
        below_while(page, title, |line| is_blank(line) || indent(line) >= 4 && !line.starts_with("    Retry #"))
    },
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    // Only these lists tell which of the reports are not failures.
    for index in page.find(|line| fits_any(line, &["  # flaky", "  # interrupted"])) {
        for (at, name) in page.open_in(index + 1..page.end_of(index + 1, |line| line.starts_with("    "))) {
            page.rewrite(at, name.trim_end_matches(['─', ' ']), Rank::Name);
        }
    }
    DIALECT.read(page);
}
