//! Rust's test harness, as `cargo test` runs it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::formats::test_run::{self, Failure};
use crate::formats::trace;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{between, consists_of, fits, fits_any, is_blank};

pub const CARGO_TEST: Recogniser = Recogniser {
    name: "cargo-test",
    reads: "cargo test",
    cues: &[" ... ok\n", " ... FAILED\n", "\ntest result: ", " stdout ----\n", "\nrunning "],
    programs: &["cargo test", "cargo t"],
    read,
};

const VERDICT: &str = "test result: ";
const NO_TESTS: &str = "test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured; *";
pub(super) const BACKTRACE_HINT: &str = "note: *run with `RUST_BACKTRACE=*";

fn read(page: &Page) {
    if !page.knows_tool(&["running # test*", "test result: *", "test *::* ... *", "---- * stdout ----"]) {
        return;
    }
    let any_ran = page.open().any(|(_, line)| line.starts_with(VERDICT) && !fits(line, NO_TESTS));
    for (suite, verdict) in page.sections(|line| line.starts_with(VERDICT)) {
        let is_idle = any_ran && verdict.is_some_and(|at| fits(page.line(at), NO_TESTS));
        read_suite(page, suite, verdict.is_some(), is_idle);
        if is_idle { page.noise_all(verdict) } else { page.keep_all(verdict, Rank::Name) }
    }
}

/// An idle suite ran no test while another did.
fn read_suite(page: &Page, range: Range<usize>, has_verdict: bool, is_idle: bool) {
    // A suite that crashed has no verdict of its own, and the next one's must not count for it.
    let mut start = range.start;
    for next in page.find_in(range.clone(), is_count).into_iter().skip(1) {
        let end = (start..next).rev().take(3).find(|index| is_header(page.line(*index))).unwrap_or(next);
        read_binary(page, start..end, false, false);
        start = end;
    }
    read_binary(page, start..range.end, has_verdict, is_idle);
}

fn read_binary(page: &Page, range: Range<usize>, has_verdict: bool, is_idle: bool) {
    let reported = read_failures(page, range.clone());
    let (mut passes, mut ignored) = (Vec::new(), Vec::new());
    // Where tests are named, a row of dots is something that one of them printed.
    let is_quiet = !page.open_in(range.clone()).any(|(_, line)| fits(line, "test * ... *"));
    // On one thread without capture, what a test prints stands between its name and its result.
    let mut is_printing = false;
    for (index, line) in page.open_in(range.clone()) {
        if is_printing && !fits(line, BACKTRACE_HINT) {
            is_printing = !matches!(line, "ok" | "FAILED");
        } else if let Some(test) = line.strip_prefix("test ") {
            if test.strip_suffix(" ... ok").is_some_and(|name| !name.contains(" ... ")) {
                passes.push(index);
            } else if let Some(name) = test.strip_suffix(" ... FAILED") {
                if reported.contains(name) { page.noise(index) } else { page.keep(index, Rank::Name) }
            } else if test.contains(" ... ignored") {
                ignored.push(index);
            } else {
                is_printing = test.contains(" ... ") && !test.contains(" ... bench:");
            }
        } else if has_verdict && (is_count(line) || is_quiet && is_dots(line))
            || is_idle && is_header(line)
            || fits(line, BACKTRACE_HINT)
        {
            page.noise(index);
        } else if is_header(line) {
            page.shorten(index, with_crate_for_binary(line), Rank::Name);
        }
    }
    // With `--nocapture`, what a test prints stands above its result.
    let is_printed = |index: usize| {
        page.is_open(index)
            && !is_blank(page.line(index))
            && !fits_any(page.line(index), &["test *", "running # test*"])
    };
    let is_named = test_run::keeps_names(page, passes.len());
    let (owners, passes): (Vec<usize>, Vec<usize>) =
        passes.into_iter().partition(|index| is_named || index > &range.start && is_printed(index - 1));
    page.keep_all(owners, Rank::Detail);
    test_run::drop_passes(page, &passes, has_verdict);
    if has_verdict || !page.is_last {
        test_run::drop_skips(page, &ignored);
    }
    if !reported.is_empty() || has_verdict {
        trace::rust_frames(page, range);
    }
}

/// Marks the `---- name stdout ----` reports and the list after them, and returns the names reported.
fn read_failures<'a>(page: &Page<'a>, range: Range<usize>) -> FxHashSet<&'a str> {
    let title = |line: &'a str| between(line, "---- ", " stdout ----");
    let mut failures = Vec::new();
    let mut lists = Vec::new();
    for (index, line) in page.open_in(range.clone()) {
        if let Some(name) = title(line) {
            let end = page.end_of(index + 1, |line| title(line).is_none() && !ends_reports(line)).min(range.end);
            let panic = (index..end).find(|at| panic_place(page.line(*at)).is_some()).unwrap_or(end);
            failures.push(Failure {
                name,
                lines: index..end,
                cause: cause(page, index..end),
                printed: index + 1..panic,
            });
        } else if line == "failures:" {
            lists.push(index);
        }
    }
    test_run::say_causes_once(page, &failures, |index| panic_place(page.line(index)).is_some());
    for failure in &failures {
        page.keep(failure.lines.start, Rank::Name);
        trace::rust_frames(page, failure.lines.clone());
        page.noise_all(page.find_in(failure.lines.clone(), |line| fits(line, BACKTRACE_HINT)));
        // The harness puts a blank line before a panic and after a report. Any other is the test's.
        let is_layout = |at: usize| at + 1 == failure.printed.end || at + 2 >= failure.lines.end;
        page.noise_all(page.find_in(failure.lines.clone(), str::is_empty).into_iter().filter(|at| is_layout(*at)));
    }
    test_run::share_room(page, &failures);
    for failure in &failures {
        let mut rank = Rank::Detail;
        for (index, line) in page.open_in(failure.lines.clone()) {
            if panic_place(line).is_some() {
                rank = Rank::Cause;
            }
            page.keep(index, rank);
        }
    }

    let reported: FxHashSet<&str> = failures.iter().map(|failure| failure.name).collect();
    for list in lists {
        let names = list + 1..page.end_of(list + 1, |line| line.starts_with("    "));
        match page.open_in(names.clone()).all(|(_, name)| reported.contains(name.trim_start())) && !reported.is_empty()
        {
            true => page.noise_all(list..names.end),
            false => page.keep_all(list..names.end, Rank::Name),
        }
    }
    reported
}

/// The place of the panic and its message, without the thread's name.
fn cause(page: &Page, lines: Range<usize>) -> String {
    let Some((index, place)) = page.open_in(lines.clone()).find_map(|(index, line)| Some((index, panic_place(line)?)))
    else {
        return String::new();
    };
    let message = page.lines[index + 1..lines.end].iter().take_while(|line| **line != "stack backtrace:");
    let lines: Vec<&str> =
        [place].into_iter().chain(message.copied().filter(|line| !fits(line, BACKTRACE_HINT))).collect();
    lines.join("\n").trim_end_matches('\n').to_owned()
}

fn panic_place(line: &str) -> Option<&str> {
    Some(line.strip_prefix("thread '")?.split_once(" panicked at ")?.1)
}

fn ends_reports(line: &str) -> bool {
    matches!(line, "failures:" | "successes:") || line.starts_with(VERDICT)
}

fn is_count(line: &str) -> bool {
    line.starts_with("running ") && fits_any(line, &["running # test", "running # tests"])
}

fn is_header(line: &str) -> bool {
    line.starts_with("   ") && fits_any(line, &["     Running * (*)", "   Doc-tests *"])
}

/// `Running unittests src/lib.rs (shop)` for `… (target/debug/deps/shop-0a1b2c)`: every crate has a `src/lib.rs`.
fn with_crate_for_binary(header: &str) -> String {
    let header = header.trim_start();
    let Some((target, binary)) = header.rsplit_once(" (") else { return header.to_owned() };
    let file = binary.rsplit(['/', '\\']).next().unwrap_or(binary);
    format!("{target} ({})", file.rsplit_once('-').map_or(file.trim_end_matches(')'), |(name, _hash)| name))
}

/// The progress of `cargo test -q`.
fn is_dots(line: &str) -> bool {
    let (dots, count) = line.split_once(' ').unwrap_or((line, ""));
    dots.contains('.') && consists_of(dots, ".iF") && (count.is_empty() || fits(count, "#/#"))
}
