//! The names of files and suites, which go when nothing is left below them.

use rustc_hash::FxHashSet;

use super::dialect::{Known, Role};
use super::report::Report;
use super::run::Run;
use super::without_padding;
use crate::page::{Fate, Page, Rank};
use crate::text::scan::{has_alarm, indent, is_blank};

const NESTING: usize = 2;

pub(super) fn drop_empty_headings(run: &Run, reports: &[Report], verdict: Option<usize>) {
    let page = run.page;
    let with_reports: FxHashSet<usize> = reports.iter().filter_map(|report| Some(report.file?.0)).collect();
    let is_heading = |line: &Known| matches!(line.role, Role::File | Role::Heading);
    for (position, line) in run.known.iter().enumerate().filter(|(_, line)| is_heading(line)) {
        let end = run.next(position, |next| is_heading(next) || matches!(next.role, Role::Verdict | Role::Subtotal));
        let was_running = verdict.is_none() && end == run.end;
        let text = page.line(line.index);
        let is_only_word = line.role == Role::File && text.contains("FAIL") && !with_reports.contains(&line.index);
        match was_running || is_only_word || (line.index + 1..end).any(|index| stays(page, index)) {
            true => page.rewrite(line.index, without_padding(text), Rank::Name),
            false => page.noise(line.index),
        }
    }
}

/// The lines that name suites: those directly above a test or suite that is indented by two more spaces.
pub(super) fn suites(run: &Run) -> FxHashSet<usize> {
    tests(run).flat_map(|test| suites_above(run, test.index)).collect()
}

fn tests<'r>(run: &'r Run) -> impl DoubleEndedIterator<Item = &'r Known<'r>> {
    run.known.iter().filter(|line| matches!(line.role, Role::Passed | Role::Skipped | Role::Failed))
}

/// Innermost first.
fn suites_above(run: &Run, test: usize) -> Vec<usize> {
    let parent = |index: &usize| {
        let depth = indent(run.page.line(*index));
        (depth >= 2 * NESTING && *index > 0 && is_suite(run, index - 1, depth - NESTING)).then(|| index - 1)
    };
    std::iter::successors(parent(&test), parent).collect()
}

pub(super) fn drop_empty_suites(run: &Run) {
    let page = run.page;
    // The indent of each test or suite below, nearest last, and whether it needs its suite's name.
    let mut below: Vec<(usize, bool)> = Vec::new();
    for test in tests(run).rev() {
        below.push((indent(page.line(test.index)), test.role != Role::Skipped && stays(page, test.index)));
        for index in suites_above(run, test.index) {
            let depth = indent(page.line(index));
            let mut is_needed = false;
            while let Some((_, needs)) = below.pop_if(|(deeper, _)| *deeper > depth) {
                is_needed |= needs;
            }
            if !is_needed {
                page.noise(index);
            }
            below.push((depth, is_needed));
        }
    }
}

/// A line that a test printed can stand in the same place, so one that hints at trouble or has a twin above stays.
fn is_suite(run: &Run, index: usize, depth: usize) -> bool {
    let page = run.page;
    let is_bare =
        |at: usize| page.is_open(at) && !run.has_role(at) && !is_blank(page.line(at)) && indent(page.line(at)) == depth;
    let line = page.line(index);
    is_bare(index) && !(has_alarm(line) && line.contains(':')) && !(index > 0 && is_bare(index - 1))
}

fn stays(page: &Page, index: usize) -> bool {
    page.fate(index) != Fate::Noise && !is_blank(page.line(index))
}
