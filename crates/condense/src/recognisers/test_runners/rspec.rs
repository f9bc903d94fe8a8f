//! RSpec's progress and documentation formats.

use std::ops::Range;

use crate::formats::test_run::dialect::{Dialect, Role, indented};
use crate::formats::test_run::keeps_names;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, indent, is_blank, starts_with_any};

pub const RSPEC: Recogniser = Recogniser {
    name: "rspec",
    reads: "rspec",
    cues: &[" examples, ", "\n1 example, ", "Failure/Error:"],
    programs: &[],
    read,
};

/// With fewer examples, the count of leaves could match by chance.
const MIN_OUTLINED: usize = 5;

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Failed, &["^  {*} (FAILED - #)", r"^rspec * \# {*}"]),
        (Role::Title, &["^  #) {*}"]),
        (Role::Verdict, &["^# example*, # failure*"]),
        (Role::Notice, &["^Failures:", "^Randomized with seed #"]),
        (Role::Heading, &["^Failed examples:"]),
        (Role::Progress, &["^Finished in * to load)", "^  * (PENDING: *)"]),
    ],
    asides: &["(compared using ==)"],
    extent: indented,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    for index in page.find(|line| line.starts_with("Pending: (Failures listed here")) {
        page.shorten(index, "Pending:", Rank::Name);
    }
    for (run, verdict) in page.sections(|line| fits(line, "# example*, # failure*")) {
        if let Some(examples) = verdict.and_then(|at| page.line(at).split(' ').next()?.parse().ok()) {
            read_outline(page, run, examples);
        }
    }
    DIALECT.read(page);
}

/// In the documentation format a passing example is any indented text. So the outline goes only if it has exactly
/// as many leaves as the run had examples.
fn read_outline(page: &Page, range: Range<usize>, examples: usize) {
    let is_end = |at: &usize| starts_with_any(page.line(*at), &["Pending:", "Failures:", "Finished in "]);
    let end = range.clone().find(is_end).unwrap_or(range.end);
    let is_group = |at: usize| is_blank(page.above(at)) && indent(page.line(at + 1)) == 2;
    let lines =
        page.open_in(range.start..end).filter(|(at, line)| !is_blank(line) && (indent(line) > 0 || is_group(*at)));
    let outline: Vec<(usize, &str)> = lines.collect();
    let parents = outline.windows(2).filter(|pair| indent(pair[1].1) > indent(pair[0].1)).count();
    let is_dots = |line: &&str| !line.is_empty() && consists_of(line, ".F*");
    let has_dots = page.lines[range.start..end].iter().any(is_dots);
    if outline.len() - parents == examples && examples >= MIN_OUTLINED && !has_dots && !keeps_names(page, examples) {
        let plain = outline.iter().filter(|(_, line)| !fits(line, "* (FAILED - #)"));
        page.noise_all(plain.map(|(index, _)| *index));
    }
}
