//! `go test`, with and without `-v`.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::test_run::crowd::{self, Member};
use crate::formats::{paths, trace};
use crate::page::{Fate, Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{counted, fits, fits_any, indent, is_blank, starts_with_any};

pub const GO_TEST: Recogniser = Recogniser {
    name: "go-test",
    reads: "go test",
    cues: &["\n=== RUN ", "--- PASS: ", "--- FAIL: ", "\nok  \t", "\nFAIL\t", "\t[no test files]"],
    programs: &[],
    read,
};

/// A run of tests picked with `-run` names this many passes and keeps their logs: the agent is looking at them.
const FEW_TESTS: usize = 10;
/// Passing tests that log no more than this between them are not in the habit, and may be being debugged.
const QUIET_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Paused,
    Passed,
    Skipped,
    Failed,
}

fn read(page: &Page) {
    share_room(page);
    let mut hidden = Vec::new();
    for (package, verdict) in page.sections(|line| starts_with_any(line, &["ok  \t", "FAIL\t"])) {
        hidden.extend(read_package(page, package, verdict.is_some_and(|at| page.line(at).starts_with("ok"))));
    }
    // Go's verdicts hold no count, so this is the only sign of how many tests ran.
    if let Some(last) = hidden.last().filter(|_| page.is_first && page.is_last) {
        page.note(*last, format!("{} left out", counted(hidden.len(), "PASS line")));
    }
    read_verdicts(page);
}

/// What a failed test logged stands below its result, or with `-v` below its start.
fn share_room(page: &Page) {
    let events = || page.open().filter_map(|(index, line)| Some((index, event(line)?)));
    let failures = page.open().filter(|(_, line)| line.trim_ascii_start().starts_with("--- FAIL: "));
    let failed: FxHashSet<&str> = failures.filter_map(|(_, line)| Some(event(line)?.1)).collect();
    if failed.is_empty() {
        return;
    }
    let member = |(index, (state, _)): (usize, (State, &str))| {
        let log = index + 1..page.end_of(index + 1, |line| indent(line) >= 4 && event(line).is_none());
        Member::new(page, if state == State::Failed { page.line(index).len() } else { 0 }, log)
    };
    let members: Vec<Member> = events().filter(|(_, (_, name))| failed.contains(name)).map(member).collect();
    crowd::share_room(page, &members);
}

/// Splits `=== RUN   Name` and `--- PASS: Name (0.00s)` into the state that they announce and the name.
fn event(line: &str) -> Option<(State, &str)> {
    if let Some(rest) = line.strip_prefix("=== ") {
        let (word, name) = rest.split_once(' ')?;
        return match word {
            "RUN" | "CONT" | "NAME" => Some((State::Running, name.trim_start())),
            "PAUSE" => Some((State::Paused, name.trim_start())),
            _ => None,
        };
    }
    let (word, rest) = line.trim_ascii_start().strip_prefix("--- ")?.split_once(": ")?;
    let name = rest.strip_suffix("s)")?.rsplit_once(" (")?.0;
    match word {
        "PASS" => Some((State::Passed, name)),
        "SKIP" => Some((State::Skipped, name)),
        "FAIL" => Some((State::Failed, name)),
        _ => None,
    }
}

/// Returns the PASS lines that it leaves out.
fn read_package(page: &Page, range: Range<usize>, is_ok: bool) -> Vec<usize> {
    let events: Vec<_> = page.open_in(range.clone()).filter_map(|(index, line)| Some((index, event(line)?))).collect();
    // Each test's last state and the line that announced it. With `-count`, one failure outweighs later passes.
    let mut outcomes: FxHashMap<&str, (State, usize)> = FxHashMap::default();
    for (index, (state, name)) in &events {
        let outcome = outcomes.entry(name).or_insert((*state, *index));
        if outcome.0 != State::Failed {
            *outcome = (*state, *index);
        }
    }
    let passes: Vec<usize> =
        events.iter().filter(|(_, (state, _))| *state == State::Passed).map(|(index, _)| *index).collect();
    let top_passes = passes.iter().filter(|index| indent(page.line(**index)) == 0).count();
    let is_picked = page.command.named(&["go"]).any(|go| go.has_option(&["-run", "--run"]));
    let is_watched = is_picked && top_passes <= FEW_TESTS;

    let ends = events.iter().skip(1).map(|(index, _)| *index).chain([range.end]);
    let of_passes = events.iter().zip(ends.clone()).filter(|((_, (_, name)), _)| outcomes[name].0 == State::Passed);
    let logged = of_passes.flat_map(|((index, _), end)| &page.lines[index + 1..end]).filter(|line| indent(line) >= 4);
    let keeps_logs = is_watched || logged.map(|line| line.len()).sum::<usize>() <= QUIET_BYTES;
    for (&(index, (state, name)), end) in events.iter().zip(ends) {
        let (outcome, last_event) = outcomes[name];
        let has_log = read_log(page, index + 1..end, outcome, keeps_logs);
        let result_follows = event(page.line(end)).is_some_and(|(next, of)| of == name && next != State::Running);
        match state {
            State::Failed => page.keep(index, Rank::Name),
            State::Skipped => page.keep(index, Rank::Detail),
            State::Passed if is_watched && indent(page.line(index)) == 0 => page.keep(index, Rank::Detail),
            // A test with no result is what was running when the run died.
            State::Running if last_event == index && !is_ok => page.keep(index, Rank::Name),
            State::Running if has_log && !(result_follows && outcome != State::Passed) => {
                page.keep(index, Rank::Detail)
            }
            _ => page.noise(index),
        }
    }
    trace::go_frames(page, range.clone());
    page.noise_all(page.find_in(range, |line| is_ok && matches!(line, "PASS" | "testing: warning: no tests to run")));
    passes.into_iter().filter(|index| page.fate(*index) == Fate::Noise).collect()
}

/// Marks what a test logged, and returns whether any of `range` stays. What it printed directly is not understood.
fn read_log(page: &Page, range: Range<usize>, outcome: State, keeps_logs: bool) -> bool {
    let mut entry_indent = None;
    let mut stays = range.clone().any(|index| matches!(page.fate(index), Fate::Kept(_) | Fate::Merged));
    for (index, line) in page.open_in(range) {
        let starts_entry =
            indent(line) >= 4 && line.trim_start().split(' ').next().is_some_and(|place| fits(place, "*.go:#:"));
        if starts_entry {
            entry_indent = Some(indent(line));
        } else if entry_indent.is_none_or(|entry| indent(line) <= entry) {
            stays |= !is_blank(line) && !matches!(line, "PASS" | "FAIL");
            entry_indent = entry_indent.filter(|_| is_blank(line));
            continue;
        }
        if is_blank(line) || outcome == State::Passed && !keeps_logs {
            page.noise(index);
        } else {
            stays = true;
            page.keep(index, if starts_entry && outcome == State::Failed { Rank::Cause } else { Rank::Detail });
        }
    }
    stays
}

/// Says the packages with one verdict on one line: `ok example.com/app/{auth,cache} (cached)`.
fn read_verdicts(page: &Page) {
    let mut groups: Vec<(&str, usize, Vec<&str>)> = Vec::new();
    let mut untested = Vec::new();
    for (index, line) in page.open() {
        if line.starts_with("FAIL\t") {
            page.keep(index, Rank::Name);
        } else if fits(line, "?   \t*\t[no test files]") {
            untested.push(index);
        } else if let Some((package, result)) = line.strip_prefix("ok  \t").and_then(|rest| rest.split_once('\t')) {
            let remark = match result {
                "(cached)" => " (cached)",
                _ if fits(result, "#s") => "",
                _ if fits_any(result, &["#s [no tests to run]", "(cached) [no tests to run]"]) => " [no tests to run]",
                _ => {
                    page.keep(index, Rank::Name);
                    continue;
                }
            };
            match groups.iter_mut().find(|group| group.0 == remark) {
                Some((_, last, packages)) => {
                    page.noise(std::mem::replace(last, index));
                    packages.push(package);
                }
                None => groups.push((remark, index, vec![package])),
            }
        }
    }
    // Where no package has tests, that is the news.
    if !groups.is_empty() {
        page.noise_all(untested);
    }
    for (remark, last, packages) in groups {
        match packages.len() {
            1 => page.keep(last, Rank::Name),
            _ => page.shorten(last, format!("ok {}{remark}", paths::braced(&packages)), Rank::Name),
        }
    }
}
