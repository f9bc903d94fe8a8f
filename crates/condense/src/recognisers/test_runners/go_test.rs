//! `go test`, with and without `-v`.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formats::test_run::crowd::{self, Member};
use crate::formats::test_run::go::{named_passes, top_test};
use crate::formats::test_run::printers::{self, ASKED_BYTES};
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

#[derive(Clone, Copy, PartialEq)]
enum State {
    Running,
    Paused,
    Passed,
    Skipped,
    Failed,
}

/// A line that announces a test's state.
struct Event<'a> {
    index: usize,
    state: State,
    name: &'a str,
    /// The lines below it, up to the next event.
    log: Range<usize>,
    /// The test's last state. With `-count`, one failure outweighs later passes.
    outcome: State,
    is_last: bool,
    is_package_ok: bool,
}

fn read(page: &Page) {
    share_room(page);
    let is_ok = |verdict: Option<usize>| verdict.is_some_and(|at| page.line(at).starts_with("ok"));
    let sections = page.sections(|line| starts_with_any(line, &["ok  \t", "FAIL\t"]));
    let packages: Vec<(Range<usize>, bool)> = sections.map(|(lines, verdict)| (lines, is_ok(verdict))).collect();
    let events: Vec<Event> = packages.iter().flat_map(|(lines, is_ok)| events(page, lines.clone(), *is_ok)).collect();
    for (lines, is_ok) in packages {
        trace::go_frames(page, lines.clone());
        page.noise_all(
            page.find_in(lines, |line| is_ok && matches!(line, "PASS" | "testing: warning: no tests to run")),
        );
    }

    // Only `-v` shows what a passing test logs, so someone asked for it.
    let passed = events.iter().filter(|event| event.outcome == State::Passed);
    let logged = passed.flat_map(|event| entries(page, event.log.clone()).map(|entry| (top_test(event.name), entry)));
    printers::thin(page, &printers::by_owner(logged), ASKED_BYTES);

    let passes = || events.iter().filter(|event| event.state == State::Passed);
    let named = named_passes(page, passes().map(|event| (event.index, event.name)));
    events.iter().for_each(|event| read_event(page, event, named.contains(&event.index)));
    let hidden: Vec<usize> = passes().map(|event| event.index).filter(|at| page.fate(*at) == Fate::Noise).collect();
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

fn events<'a>(page: &Page<'a>, package: Range<usize>, is_package_ok: bool) -> Vec<Event<'a>> {
    let found: Vec<_> = page.open_in(package.clone()).filter_map(|(index, line)| Some((index, event(line)?))).collect();
    let mut outcomes: FxHashMap<&str, (State, usize)> = FxHashMap::default();
    for (index, (state, name)) in &found {
        let outcome = outcomes.entry(name).or_insert((*state, *index));
        if outcome.0 != State::Failed {
            *outcome = (*state, *index);
        }
    }
    let ends = found.iter().skip(1).map(|(index, _)| *index).chain([package.end]);
    let event = |(&(index, (state, name)), end): (&(usize, (State, &'a str)), usize)| {
        let (outcome, last) = outcomes[name];
        Event { index, state, name, log: index + 1..end, outcome, is_last: last == index, is_package_ok }
    };
    found.iter().zip(ends).map(event).collect()
}

/// Each call of `t.Log` in `range`: a line that starts with its place, and those indented below it.
fn entries(page: &Page, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    page.open_in(range.clone())
        .filter(|(_, line)| starts_entry(line) && indent(line) < 8)
        .map(move |(start, first)| start..page.end_of(start + 1, |line| indent(line) > indent(first)).min(range.end))
}

fn starts_entry(line: &str) -> bool {
    indent(line) >= 4 && line.trim_start().split(' ').next().is_some_and(|place| fits(place, "*.go:#:"))
}

fn read_event(page: &Page, event: &Event, is_named: bool) {
    let has_log = read_log(page, event);
    match event.state {
        State::Failed => page.keep(event.index, Rank::Name),
        // A test with no result is what was running when the run died.
        State::Running if event.is_last && !event.is_package_ok => page.keep(event.index, Rank::Name),
        State::Skipped => page.keep(event.index, Rank::Detail),
        _ if has_log || is_named => page.keep(event.index, Rank::Detail),
        _ => page.noise(event.index),
    }
}

/// Marks what a test logged, and returns whether any line below the event stays. What it printed directly stays open.
fn read_log(page: &Page, event: &Event) -> bool {
    let mut entry_indent = None;
    for (index, line) in page.open_in(event.log.clone()) {
        if starts_entry(line) {
            entry_indent = Some(indent(line));
            page.keep(index, if event.outcome == State::Failed { Rank::Cause } else { Rank::Detail });
        } else if entry_indent.is_some_and(|entry| indent(line) > entry) {
            page.keep(index, Rank::Detail);
        } else if !is_blank(line) {
            entry_indent = None;
        }
    }
    let is_framing = |line: &str| is_blank(line) || fits_any(line, &["PASS", "FAIL", "coverage: *", "exit status #"]);
    event.log.clone().any(|index| page.fate(index) != Fate::Noise && !is_framing(page.line(index)))
}

/// Whether any line of a package stays. Only the verdict below them says whose they are.
fn closes_output(page: &Page, verdict: usize) -> bool {
    let mut own = (0..verdict).rev().take_while(|at| !starts_with_any(page.line(*at), &["ok  \t", "FAIL\t", "?   \t"]));
    let is_tests = |at: usize| matches!(page.fate(at), Fate::Kept(_)) && event(page.line(at)).is_some();
    own.any(is_tests)
}

/// Says the packages with one verdict on one line: `ok example.com/app/{auth,cache} (cached)`.
fn read_verdicts(page: &Page) {
    let mut groups: Vec<(&str, usize, Vec<&str>)> = Vec::new();
    let mut untested = Vec::new();
    for (index, line) in page.open() {
        if line.starts_with("FAIL\t") || line.starts_with("ok  \t") && closes_output(page, index) {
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
