//! `dart test` and `flutter test`, whose every status line has the time, the counts so far and the running test.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Role, capture_any, indented};
use crate::formats::test_run::keeps_names;
use crate::formats::trace::{self, Origin, Site};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{contains_any, fits, fits_any, is_blank};

pub const DART_TEST: Recogniser = Recogniser {
    name: "dart-test",
    reads: "dart test, flutter test",
    cues: &["\n00:00 +0: ", ": All tests passed!", ": Some tests failed."],
    programs: &["dart", "flutter"],
    read,
};

/// Passed, then skipped and failed if there are any.
const STATUS: &[&str] = &["^#:# +#: {*}", "^#:# +# ~#: {*}", "^#:# +# -#: {*}", "^#:# +# ~# -#: {*}"];
const VERDICTS: &[&str] = &["All tests passed!", "All other tests passed!", "All tests skipped.", "Some tests failed."];
const HARNESS_PACKAGES: &[&str] = &["flutter_test", "matcher", "stack_trace", "test_api", "test_core"];
const ASYNC_GAPS: &[&str] = &["<asynchronous suspension>", "===== asynchronous gap ===*"];

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Title, &["^#:# +#*: {*} [E]"]),
        (
            Role::Verdict,
            &["^#:# +#*: All *tests passed!", "^#:# +#*: All tests skipped.", "^#:# +#*: Some tests failed."],
        ),
        (
            Role::Chatter,
            &["^Consider enabling the flag chain-stack-traces *", "^For example, 'dart test --chain-stack-traces'."],
        ),
    ],
    signs: STATUS,
    places: &["~{*.dart #:#  *}"],
    extent: indented,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    if page.open().any(|(_, line)| capture_any(line, STATUS).is_some()) {
        read_statuses(page);
        page.runs(|line| site(line).is_some() || is_gap(line)).for_each(|frames| thin(page, frames));
        keep_widget_failures(page);
        // One shows how to run any of the others.
        page.noise_all(page.find(|line| line.starts_with("To run this test again: ")).into_iter().skip(1));
        DIALECT.read(page);
    }
}

/// A status goes when the next follows at once. Any other names the test that printed, was skipped or never ended.
fn read_statuses(page: &Page) {
    let is_running = |test: &str| !test.ends_with(" [E]") && !VERDICTS.contains(&test);
    let statuses = page.find(|line| capture_any(line, STATUS).is_some_and(is_running));
    let keeps_all = keeps_names(page, statuses.len());
    for index in statuses {
        match keeps_all || capture_any(page.line(index + 1), STATUS).is_none() {
            true => page.rewrite(index, page.line(index).trim_ascii_end(), Rank::Detail),
            false => page.noise(index),
        }
    }
}

/// Flutter prints why a widget test failed in a box above the report, which only points there.
fn keep_widget_failures(page: &Page) {
    let mut is_in_box = false;
    for (index, line) in page.open() {
        is_in_box = line.starts_with("══╡ EXCEPTION CAUGHT BY ") || is_in_box && capture_any(line, STATUS).is_none();
        if is_in_box && line.starts_with("═══") {
            is_in_box = false;
            page.merge(index);
        } else if is_in_box && !is_blank(line) {
            page.keep(index, Rank::Cause);
        }
    }
}

fn is_gap(line: &str) -> bool {
    fits_any(line.trim_ascii(), ASYNC_GAPS)
}

/// Whose code a frame is in: `path line:column  function` in a report, `#3  function (path:line:column)` in a box.
fn site(line: &str) -> Option<Site<'_>> {
    let is_frame = fits_any(line, &["  *.dart #:#  *", "  package:*  *", "  dart:*  *"]) && !line.starts_with("   ")
        || fits(line, r"\## * (*.dart*)");
    let package = line.split_once("package:").and_then(|(_, rest)| rest.split(['/', ' ']).next());
    let origin = match package {
        Some(package) if HARNESS_PACKAGES.contains(&package) => Origin::Harness,
        Some("flutter") => Origin::Library,
        None if contains_any(line, &[" dart:", "(dart:"]) => Origin::Library,
        _ => Origin::Own,
    };
    is_frame.then_some(Site { origin, package: package.unwrap_or("") })
}

fn thin(page: &Page, frames: Range<usize>) {
    page.noise_all(page.find_in(frames.clone(), is_gap));
    let (frames, sites): (Vec<usize>, Vec<Site>) =
        page.open_in(frames).filter_map(|(at, line)| Some((at, site(line)?))).unzip();
    page.noise_all(frames.into_iter().zip(trace::choose(&sites)).filter(|(_, stays)| !stays).map(|(index, _)| index));
}
