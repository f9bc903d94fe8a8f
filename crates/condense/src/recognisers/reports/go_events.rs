//! `go test -json`: one event to a line. What stays is the output of builds, packages and tests, less its framing.

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::formats::test_run::go::{named_passes, top_test};
use crate::formats::test_run::printers::{self, ASKED_BYTES};
use crate::formats::trace::GoTrace;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{is_blank, starts_with_any};

pub const GO_EVENTS: Recogniser =
    Recogniser { name: "go-test-json", reads: "go test -json", cues: &["\",\"Action\":\""], programs: &[], read };

const PASS: &str = "--- PASS: ";
const FRAMING: &[&str] = &["=== RUN ", "=== PAUSE ", "=== CONT ", "=== NAME "];

struct Event<'a> {
    index: usize,
    line: &'a str,
    fields: Value,
}

impl Event<'_> {
    fn get(&self, key: &str) -> &str {
        self.fields[key].as_str().unwrap_or("")
    }

    /// The package and the test, which is empty for the package's own events.
    fn subject(&self) -> (&str, &str) {
        (self.get("Package"), self.get("Test"))
    }

    fn output(&self) -> &str {
        self.get("Output").trim_end_matches('\n')
    }
}

fn read(page: &Page) {
    let parse = |(index, line)| Some(Event { index, line, fields: serde_json::from_str(line).ok()? });
    let events = page.open().filter(|(_, line)| line.starts_with("{\"")).filter_map(parse);
    let is_go = |event: &Event| !event.get("Package").is_empty() || !event.get("ImportPath").is_empty();
    let events: Vec<Event> = events.filter(is_go).collect();

    // With `-count`, one failure outweighs later passes.
    let mut outcomes: FxHashMap<(&str, &str), &str> = FxHashMap::default();
    for event in events.iter().filter(|event| matches!(event.get("Action"), "pass" | "fail" | "skip")) {
        let outcome = outcomes.entry(event.subject()).or_default();
        if *outcome != "fail" {
            *outcome = event.get("Action");
        }
    }
    let mut trace = GoTrace::default();
    for pair in events.windows(2) {
        if trace.read(pair[0].output(), pair[1].output(), page.cwd).is_some_and(|(stays, _)| !stays) {
            pair.iter().for_each(|event| page.noise(event.index));
        }
    }

    let passed =
        || events.iter().filter(|it| !it.get("Test").is_empty() && outcomes.get(&it.subject()) == Some(&"pass"));
    let is_logged =
        |event: &&Event| !event.output().is_empty() && !starts_with_any(event.output().trim_start(), &["=== ", PASS]);
    let logged = passed().filter(is_logged).map(|event| (top_test(event.get("Test")), event.index..event.index + 1));
    printers::thin(page, &printers::by_owner(logged), ASKED_BYTES);
    let is_pass = |event: &&Event| event.output().trim_start().starts_with(PASS);
    let named = named_passes(page, passed().filter(is_pass).map(|event| (event.index, event.get("Test"))));

    let mut said = ("", "");
    for event in &events {
        let (outcome, is_test) = (outcomes.get(&event.subject()).copied(), !event.get("Test").is_empty());
        let rank = match event.get("Action") {
            "output" if named.contains(&event.index) => Some(Rank::Detail),
            "output" | "build-output" => rank(event.output(), outcome, is_test),
            "start" | "run" | "pause" | "cont" | "pass" | "skip" => None,
            "fail" if is_test => None,
            "fail" | "build-fail" => Some(Rank::Name),
            _ => continue,
        };
        match rank.filter(|_| page.is_open(event.index)) {
            Some(rank) => page.shorten(event.index, text(event, std::mem::replace(&mut said, event.subject())), rank),
            None => page.noise(event.index),
        }
    }
    let passes = outcomes.iter().filter(|((_, test), outcome)| !test.is_empty() && **outcome == "pass").count();
    if let Some(last) = events.last().filter(|_| passes > named.len() && page.is_first && page.is_last) {
        page.note(last.index + 1, format!("passing tests left out: {}", passes - named.len()));
    }
}

fn rank(output: &str, outcome: Option<&str>, is_test: bool) -> Option<Rank> {
    let is_framing = starts_with_any(output, FRAMING);
    match outcome {
        _ if !is_test && (is_blank(output) || matches!(output, "PASS" | "FAIL")) => None,
        // A test with no result is what was running when the run died.
        None if is_framing => output.starts_with("=== RUN ").then_some(Rank::Name),
        Some("pass") if output.trim_start().starts_with(PASS) => None,
        _ if is_framing => None,
        _ if starts_with_any(output.trim_start(), &["--- FAIL", "ok  \t", "FAIL\t"]) => Some(Rank::Name),
        Some("pass" | "skip") => Some(Rank::Detail),
        _ => Some(Rank::Cause),
    }
}

/// The event without its time, and without the package and test if the line before has them.
fn text(event: &Event, said: (&str, &str)) -> String {
    // The output is the last field. It is cut out, not written anew, so that its escapes stay as they are.
    let Some(output) = event.line.find("\"Output\":").map(|start| &event.line[start..]) else {
        return event
            .line
            .find("\"Action\":")
            .map_or(event.line.to_owned(), |start| format!("{{{}", &event.line[start..]));
    };
    let (package, test) = event.subject();
    let is_new = [package != said.0 && !event.output().contains(package), event.subject() != said && !test.is_empty()];
    let keys = ["Package", "Test"].into_iter().zip(is_new).filter(|(_, is_new)| *is_new);
    let fields: String = keys.map(|(key, _)| format!("\"{key}\":{},", event.fields[key])).collect();
    format!("{{{fields}{output}")
}
