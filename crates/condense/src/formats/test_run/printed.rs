//! Finds what tests printed, where the runner says whose it is.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::dialect::{Known, Role};
use super::printers::{self, ASKED_BYTES, UNASKED_BYTES};
use super::report::Report;
use super::run::Run;
use crate::formats::trace;
use crate::page::{Fate, Rank};
use crate::text::scan::{is_blank, is_number};

struct Block<'a> {
    /// The file or class that printed it.
    owner: &'a str,
    header: Known<'a>,
    lines: Range<usize>,
}

pub(super) fn read(run: &Run, reports: &[Report]) {
    let page = run.page;
    let blocks = find(run);
    if blocks.is_empty() {
        return;
    }
    if let Some(verdict) = run.verdict().filter(|_| !reports.is_empty() || !counts_failures(run)) {
        let suspects = suspects(run, reports);
        let passed = blocks.iter().filter(|block| block.lines.end <= verdict && !suspects.contains(block.owner));
        thin_passed(run, &passed.collect::<Vec<_>>());
    }
    for block in blocks.iter().filter(|block| page.is_open(block.header.index)) {
        trace::thin_report(page, block.lines.clone());
        // A test can print a tick or a row of dots.
        if block.header.role == Role::Printed {
            page.keep_all(block.lines.clone().filter(|index| run.has_role(*index)), Rank::Detail);
        }
        if block.header.name.is_empty() {
            page.keep(block.header.index - 1, Rank::Name);
        }
    }
}

fn find<'a>(run: &Run<'_, 'a>) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    for (position, header) in run.known.iter().enumerate().filter(|(_, line)| run.page.is_open(line.index)) {
        let below = |stops: fn(&Known) -> bool| header.index + 1..run.next(position, stops);
        let (name, lines) = match header.role {
            Role::File => (header.name, below(|next| matches!(next.role, Role::File | Role::Heading | Role::Verdict))),
            Role::Printed => {
                let above = run.known[..position].last().filter(|above| above.index + 1 == header.index);
                let Some(named) = Some(header).filter(|header| !header.name.is_empty()).or(above) else { continue };
                (named.name, (run.dialect.extent)(run.page, header.index, below(|next| next.role != Role::Filler)).body)
            }
            _ => continue,
        };
        blocks.push(Block { owner: name.split(' ').next().unwrap_or(name), header: *header, lines });
    }
    blocks
}

fn counts_failures(run: &Run) -> bool {
    run.open(Role::Verdict).any(|line| {
        let words: Vec<&str> = line.name.split_ascii_whitespace().collect();
        let is_count = |pair: &[&str]| is_number(pair[0]) && pair[0] != "0";
        let is_failure = |word: &str| word.starts_with("fail") || word.starts_with("error");
        words.windows(2).any(|pair| is_count(pair) && is_failure(pair[1])) || words.contains(&"FAILED")
    })
}

/// Every word that a failure mentions, and so every file or class that has a part in one.
fn suspects<'a>(run: &Run<'_, 'a>, reports: &[Report<'a>]) -> FxHashSet<&'a str> {
    let page = run.page;
    let is_failing = |line: &&Known| line.role == Role::Failed || page.line(line.index).contains("FAIL");
    let mentions = run.known.iter().filter(is_failing).map(|line| line.index);
    let reported = reports.iter().flat_map(|report| report.lines().chain(report.file.map(|(index, _)| index)));
    mentions.chain(reported).flat_map(|index| page.line(index).split([' ', ':', '"', '(', ')'])).collect()
}

/// A block's header goes only with all of its lines.
fn thin_passed(run: &Run, blocks: &[&Block]) {
    let page = run.page;
    let lines = |block: &Block| {
        let is_printed = |index: usize| block.header.role == Role::Printed || !run.has_role(index);
        let open = page.open_in(block.lines.clone()).filter(|(index, line)| is_printed(*index) && !is_blank(line));
        open.map(|(index, _)| index).collect::<Vec<_>>()
    };
    let printed: Vec<Vec<usize>> = blocks.iter().map(|block| lines(block)).collect();
    let entries =
        blocks.iter().zip(&printed).flat_map(|(block, lines)| lines.iter().map(|at| (block.owner, *at..at + 1)));
    let room = if page.command.wants_printed_output() { ASKED_BYTES } else { UNASKED_BYTES };
    printers::thin(page, &printers::by_owner(entries), room);
    for (block, lines) in blocks.iter().zip(printed).filter(|(block, _)| block.header.role == Role::Printed) {
        if !lines.is_empty() && lines.iter().all(|index| page.fate(*index) == Fate::Noise) {
            page.noise(block.header.index);
        }
    }
}
