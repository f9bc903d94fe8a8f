//! What tests printed, where the runner says whose it is.
//!
//! It stays: the agent may have added it to debug. Only in a finished run where several files that passed print a
//! lot between them is it the suite's habit, and then the files that printed most lose all but their
//! odd lines.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::{Known, Role};
use super::report::Report;
use super::run::Run;
use crate::formats::trace;
use crate::page::Rank;
use crate::text::scan::{counted, is_blank, is_number};

const MIN_LOUD_FILES: usize = 3;
const MIN_LOUD_BYTES: usize = 2_000;
/// The files that printed least keep this much between them.
const QUIET_BYTES: usize = 400;
/// The others keep this much in lines that start like no other.
const ODD_BYTES: usize = 600;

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
        drop_loud(run, passed, verdict);
    }
    for block in blocks.iter().filter(|block| page.is_open(block.header.index)) {
        trace::thin_report(page, block.lines.clone());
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

fn drop_loud<'b>(run: &Run, blocks: impl Iterator<Item = &'b Block<'b>>, verdict: usize) {
    let page = run.page;
    let blocks: Vec<(&Block, Vec<usize>)> = blocks.map(|block| (block, printed_lines(run, block))).collect();
    let mut bytes: FxHashMap<&str, usize> = FxHashMap::default();
    let mut starts: FxHashMap<String, usize> = FxHashMap::default();
    for (block, lines) in &blocks {
        let header = Some(&block.header.index).filter(|_| block.header.role == Role::Printed);
        for line in lines.iter().chain(header).map(|index| page.line(*index)) {
            *bytes.entry(block.owner).or_default() += line.len() + 1;
            *starts.entry(start_of(line)).or_default() += 1;
        }
    }
    if bytes.len() < MIN_LOUD_FILES || bytes.values().sum::<usize>() < MIN_LOUD_BYTES {
        return;
    }

    let loud = loud_owners(bytes);
    let (mut odd_bytes, mut gone) = (0, 0);
    for (block, lines) in blocks.iter().filter(|(block, _)| loud.contains(block.owner)) {
        let gone_before = gone;
        for index in lines {
            let line = page.line(*index);
            if starts[&start_of(line)] == 1 && odd_bytes + line.len() <= ODD_BYTES {
                odd_bytes += line.len();
            } else {
                page.noise(*index);
                gone += 1;
            }
        }
        if block.header.role == Role::Printed && gone - gone_before == lines.len() {
            page.noise(block.header.index);
        }
    }
    let before = run.open(Role::Verdict).next().map_or(verdict, |line| line.index);
    page.note(before, format!("{} printed by passing tests left out", counted(gone, "line")));
}

fn printed_lines(run: &Run, block: &Block) -> Vec<usize> {
    let lines = run.page.open_in(block.lines.clone());
    lines.filter(|(index, line)| !run.has_role(*index) && !is_blank(line)).map(|(index, _)| index).collect()
}

fn loud_owners(bytes: FxHashMap<&str, usize>) -> FxHashSet<&str> {
    let mut owners: Vec<(usize, &str)> = bytes.into_iter().map(|(owner, bytes)| (bytes, owner)).collect();
    owners.sort();
    let mut total = 0;
    let is_quiet = |(bytes, _): &(usize, &str)| {
        total += bytes;
        total <= QUIET_BYTES
    };
    owners.into_iter().skip_while(is_quiet).map(|(_, owner)| owner).collect()
}

/// A line's first word without its digits, such as a logger's tag.
fn start_of(line: &str) -> String {
    line.split_ascii_whitespace().next().unwrap_or("").replace(|c: char| c.is_ascii_digit(), "")
}
