//! Ginkgo 2, under its own command or `go test`. Rules of dashes part what it says of each spec.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Extent, Role};
use crate::formats::test_run::{drop_passes, keeps_names};
use crate::page::{Fate, Page};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, indent, is_blank};

pub const GINKGO: Recogniser = Recogniser {
    name: "ginkgo",
    reads: "ginkgo, and its suites under go test",
    cues: &["\nRunning Suite: ", " Specs in ", "\nGinkgo ran "],
    programs: &["ginkgo"],
    read,
};

const RULE: &str = "------------------------------";

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Notice, &["^Running Suite: *", "^Random Seed: #*"]),
        // The spec's name is on the next line.
        (Role::Title, &["^• [FAILED] [# seconds]{}", "^• [PANICKED] [# seconds]{}", "^• [TIMEDOUT] [# seconds]{}"]),
        (Role::Heading, &["^Summarizing # Failure*:"]),
        (Role::Failed, &["^  [FAIL] {*}", "^  [PANICKED!] {*}", "^  [TIMEDOUT] {*}"]),
        (Role::Echo, &["^  /*.go:#"]),
        (Role::Verdict, &["^Ran # of # Spec* in # seconds", "^SUCCESS! -- # Passed | *", "^FAIL! *-- # Passed | *"]),
        (Role::Progress, &["^Will run # of # specs"]),
    ],
    signs: &["^Random Seed: #*"],
    places: &["^{/*.go:#}", "^  In [*] at: {*.go:#} @ *"],
    extent,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    for (suite, verdict) in page.sections(|line| fits(line, "Ran # of # Spec* in # seconds")) {
        // With `-v`, a spec that passed in silence is its name, its place and its time.
        let is_silent_pass = |at: &usize| page.line(at.wrapping_sub(3)) == RULE && fits(page.above(*at), "/*.go:#");
        let mut times = page.find_in(suite.clone(), |line| fits(line, "• [# seconds]"));
        times.retain(is_silent_pass);
        if !keeps_names(page, times.len()) {
            drop_passes(page, &times.iter().map(|at| at - 2).collect::<Vec<_>>(), verdict.is_some());
            times.retain(|at| page.fate(at - 2) == Fate::Noise);
            page.noise_all(times.into_iter().flat_map(|at| [at - 3, at - 1, at]));
        }

        // Otherwise each spec is a letter: passed, skipped or pending.
        if verdict.is_some() {
            let is_among_rules = |at: &usize| page.above(*at) == RULE || fits(page.above(*at), "Will run # of # specs");
            let letters = page.find_in(suite, |line| !line.is_empty() && consists_of(line, "•SP"));
            for index in letters.into_iter().filter(is_among_rules) {
                page.noise_all(index - usize::from(page.above(index) == RULE)..=index);
            }
        }
    }
    DIALECT.read(page);
}

/// A report runs to the next rule: what a spec printed may have no indent.
fn extent(page: &Page, title: usize, _: Range<usize>) -> Extent {
    let name = title + 1;
    let has_name = page.is_open(name) && !is_blank(page.line(name)) && indent(page.line(name)) == 0;
    let body = name + usize::from(has_name);
    Extent { title: title..body, body: body..page.end_of(body, |line| line != RULE) }
}
