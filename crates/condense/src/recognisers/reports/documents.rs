//! The reports that are one JSON document, and what each can do without. A key that is not listed stays.

use serde_json::Value;

use super::prune::{self, Report};
use crate::page::Page;
use crate::recognisers::Recogniser;

pub const JSON_REPORT: Recogniser = Recogniser {
    name: "json-report",
    reads: "the JSON reports of jest, vitest, rspec, eslint, rubocop, phpstan and ruff",
    cues: &[
        "\"numTotalTests\"",
        "\"summary_line\"",
        "\"fixableErrorCount\"",
        "\"rubocop_version\"",
        "\"file_errors\"",
        "\"noqa_row\"",
    ],
    programs: &[],
    read,
};

const REPORTS: &[Report] = &[
    Report {
        marks: &["/numTotalTests", "/testResults"],
        needless: &[
            "ancestorTitles",
            "title",
            "duration",
            "failing",
            "failureDetails",
            "invocations",
            "numPassingAsserts",
            "startAt",
            "startTime",
            "endTime",
            "wasInterrupted",
        ],
        passed: ("passing tests and files", |entry| entry["status"] == "passed" && !has_skips(entry)),
        repeats: |suite, key| key == "message" && repeats_its_tests(suite),
        asked_by: &[],
    },
    Report {
        marks: &["/examples", "/summary_line"],
        needless: &["version", "description", "run_time"],
        passed: ("passing examples", |example| example["status"] == "passed"),
        repeats: |_, _| false,
        asked_by: &[("--profile", &["run_time"]), ("-p", &["run_time"])],
    },
    Report {
        marks: &["/0/filePath", "/0/fixableErrorCount"],
        needless: &[
            "source",
            "usedDeprecatedRules",
            "suppressedMessages",
            "messageId",
            "nodeType",
            "endLine",
            "endColumn",
            "fix",
            "suggestions",
        ],
        passed: ("files with no messages", |file| {
            file["messages"].as_array().is_some_and(Vec::is_empty) && file.get("output").is_none()
        }),
        repeats: |_, _| false,
        asked_by: &[("--fix-dry-run", &["fix", "suggestions"]), ("--stats", &["stats"])],
    },
    Report {
        marks: &["/metadata/rubocop_version", "/files"],
        needless: &["metadata", "start_line", "start_column", "last_line", "last_column", "length"],
        passed: ("files with no offenses", |file| file["offenses"].as_array().is_some_and(Vec::is_empty)),
        repeats: |_, _| false,
        asked_by: &[],
    },
    Report {
        marks: &["/totals/file_errors", "/files"],
        needless: &["ignorable"],
        passed: ("", |_| false),
        repeats: |_, _| false,
        asked_by: &[],
    },
    Report {
        marks: &["/0/noqa_row", "/0/filename"],
        needless: &["end_location", "edits", "noqa_row", "url"],
        passed: ("", |_| false),
        repeats: |_, _| false,
        asked_by: &[("--show-fixes", &["edits"]), ("--unsafe-fixes", &["edits"])],
    },
];

fn read(page: &Page) {
    // What a filter picked out of a report was asked for key by key.
    if page.command.runs(&["jq", "gojq", "jaq"]) {
        return;
    }
    let mut next = 0;
    for (start, line) in page.open() {
        if start < next || !line.starts_with(['{', '[']) {
            continue;
        }
        let is_indented = matches!(line, "{" | "[");
        next = if is_indented { page.end_of(start + 1, |line| line.starts_with([' ', '\t'])) } else { start };
        let lines = start..page.len().min(next + 1);
        let Ok(document) = serde_json::from_str::<Value>(&page.lines[lines.clone()].concat()) else { continue };
        if let Some(report) =
            REPORTS.iter().find(|report| report.marks.iter().all(|mark| document.pointer(mark).is_some()))
        {
            prune::say(page, lines, report, document);
        }
    }
}

fn tests(suite: &Value) -> impl Iterator<Item = &Value> {
    suite["assertionResults"].as_array().into_iter().flatten()
}

fn has_skips(suite: &Value) -> bool {
    tests(suite).any(|test| test["status"] != "passed")
}

/// A jest suite's message is its tests' failures again, unless the suite itself failed too.
fn repeats_its_tests(suite: &Value) -> bool {
    let is_theirs = |message: &str| message.contains('●') && !message.contains("Test suite failed to run");
    tests(suite).any(|test| test["status"] == "failed") && suite["message"].as_str().is_some_and(is_theirs)
}
