//! Looks at what the recognisers do, without making a result.

use crate::page::{Fate, Rank};
use crate::reader::Reader;
use crate::rules::Application;
use crate::text::pager::{PAGE_BYTES, each_page};
use crate::{Command, Options, recognisers};

/// A run of log lines with one owner and one fate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub first: u64,
    pub last: u64,
    /// The recogniser's name or `rule:NAME`; empty where none claimed the lines.
    pub owner: String,
    /// `unclaimed`, `kept`, `regrouped` or `left out`; for a rule also `changed`, and the key that left lines out.
    pub fate: &'static str,
}

impl Claim {
    /// Adds the next line to `claims`.
    pub(crate) fn extend(claims: &mut Vec<Self>, number: u64, owner: &str, fate: &'static str) {
        match claims.last_mut() {
            Some(claim) if claim.owner == owner && claim.fate == fate => claim.last = number,
            _ => claims.push(Self { first: number, last: number, owner: owner.to_owned(), fate }),
        }
    }
}

/// Which rule or recogniser takes which lines. A fold, and the rules on when a result stands, come after this.
pub fn explain(command: &Command, options: &Options, output: &[u8]) -> Vec<Claim> {
    if let Some(claims) = explain_rule(command, options, output) {
        return claims;
    }
    let mut claims: Vec<Claim> = Vec::new();
    let mut reader = Reader::new(command, options);
    each_page(output, |bytes, is_last| {
        let mut marks = Vec::new();
        reader.read(bytes, is_last, true, |stream, page| {
            marks
                .extend(stream.lines.iter().enumerate().map(|(at, line)| (line.number, page.fate(at), page.owner(at))));
        });
        marks.sort_by_key(|(number, ..)| *number);
        for (number, fate, owner) in marks {
            let owner = if fate == Fate::Open { "" } else { recognisers::name(owner) };
            let fate = match fate {
                Fate::Open => "unclaimed",
                Fate::Kept(_) => "kept",
                Fate::Merged => "regrouped",
                Fate::Noise => "left out",
            };
            Claim::extend(&mut claims, number, owner, fate);
        }
    });
    claims
}

fn explain_rule(command: &Command, options: &Options, output: &[u8]) -> Option<Vec<Claim>> {
    let mut rule = Application::new(command, &options.rules)?.traced();
    each_page(output, |page, _| rule.add_page(page));
    rule.into_claims()
}

/// The complete lines of the output so far, up to its first megabyte, that no recogniser claims, with their numbers
/// in the log. A relay sends these on while the command runs.
pub fn unclaimed_lines(command: &Command, options: &Options, so_far: &[u8]) -> Vec<(u64, String)> {
    let start = &so_far[..so_far.len().min(PAGE_BYTES)];
    let complete = &start[..memchr::memrchr(b'\n', start).map_or(0, |end| end + 1)];
    let rule = if command.overrules_rules() { None } else { Application::new(command, &options.rules) };
    if let Some(lines) = rule.and_then(|rule| rule.settled_lines(complete)) {
        return lines;
    }
    if command.wants_raw() || command.wants_exact() {
        return (1..).zip(String::from_utf8_lossy(complete).split_terminator('\n').map(str::to_owned)).collect();
    }
    let mut lines = Vec::new();
    Reader::new(command, options).read(complete, false, true, |stream, page| {
        let prefix = if stream.label.task.is_empty() { String::new() } else { format!("{} ", stream.label.task) };
        for (at, line) in stream.lines.iter().enumerate() {
            if matches!(page.fate(at), Fate::Open | Fate::Kept(Rank::Unknown)) {
                lines.push((line.number, format!("{prefix}{}", line.text)));
            }
        }
    });
    lines.sort_by_key(|(number, _)| *number);
    lines
}
