//! Minitest, also as rake and Rails run it.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role, below, capture_any};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::is_blank;

pub const MINITEST: Recogniser = Recogniser {
    name: "minitest",
    reads: "minitest, rake test, rails test",
    cues: &["\n# Running:\n", " assertions, ", " s = .\n"],
    programs: &[],
    read,
};

const TITLE: &[&str] = &[r"^{*\#test*}:"];
const VERDICT: &[&str] = &["^# runs, # assertions, *", "^# tests, # assertions, *"];
/// Rails ends a report with the command that runs the test again.
const RERUN: &[&str] = &["^bin/rails test {*:#}", "^rails test {*:#}"];

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Passed, &[r"^*\#test* = # s = ."]),
        (Role::Skipped, &[r"^*\#test* = # s = S"]),
        (Role::Failed, &[r"^{*\#test*} = # s = F", r"^{*\#test*} = # s = E"]),
        (Role::Title, TITLE),
        (Role::Verdict, VERDICT),
        (Role::Notice, &["#) Skipped:", "^Skipped:"]),
        (Role::Chatter, &["#) Failure:", "#) Error:", "^Failure:", "^Error:"]),
        (
            Role::Progress,
            &[
                r"^\# Running:",
                "^Finished in #s, *",
                "^Running # tests in *",
                "^Tasks: TOP => *",
                "^(See full trace by running task with --trace)",
            ],
        ),
    ],
    short_name: |name| name.split_once(" [").map_or(name, |(name, _place)| name),
    places: RERUN,
    extent,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    let mut report_ends = Vec::new();
    let mut title = None;
    for (index, line) in page.open() {
        if capture_any(line, TITLE).is_some() {
            title = Some(index);
        } else if capture_any(line, VERDICT).is_some() {
            title = None;
        } else if let Some((file, _)) = capture_any(line, RERUN).and_then(|place| place.rsplit_once(':'))
            && let Some(title) = title.take()
        {
            // Of a failure in a helper or a fixture, only this line names the test's file.
            if page.lines[title..index].iter().any(|line| line.contains(file)) {
                page.noise(index);
            }
            report_ends.push(index + 1);
        }
    }
    DIALECT.read(page);
    // What the next test prints must not look like the rest of this report.
    let parts_from_printing = |end: &usize| is_blank(page.line(*end)) && page.is_open(end + 1);
    page.keep_all(report_ends.into_iter().filter(parts_from_printing), Rank::Content);
}

fn extent(page: &Page, title: usize, room: Range<usize>) -> Extent {
    let rerun = (title..room.end).find(|index| capture_any(page.line(*index), RERUN).is_some());
    below(page, title, title..rerun.map_or(room.end, |index| index + 1))
}
