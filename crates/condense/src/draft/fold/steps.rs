//! Finds the steps that failed in a CI job's log. What follows the last of them is clean-up.

use std::ops::RangeInclusive;

use crate::text::scan::{fits_any, starts_with_any};

/// Of a job that goes on after failures, only the last few get a share of the room.
const MAX_STEPS: usize = 8;

/// How runners report a step's status: GitHub, Azure, Travis, Jenkins, CircleCI, Buildkite and GitLab.
const STATUS_LINES: &[&str] = &[
    "##[error]Process completed with exit code *",
    "##[error]* exited with code *",
    "The command \"*\" exited with #.",
    "The command \"*\" failed and exited with # *",
    "ERROR: script returned exit code #",
    "Exited with code exit status #",
    "* Error: The command exited with status #",
    "ERROR: Job failed*",
];
const STEP_STARTS: &[&str] = &["##[group]Run ", "##[section]Starting: "];

/// Each failed step from its command to its status, in the order of the log.
pub fn failed_steps(lines: &[&str]) -> Vec<RangeInclusive<usize>> {
    let mut ends: Vec<usize> = (0..lines.len()).rev().filter(|at| is_failure(lines[*at])).take(MAX_STEPS).collect();
    ends.reverse();
    // An action that fails reports its message and no status.
    let last_message = lines.iter().rposition(|line| line.starts_with("##[error]"));
    ends.extend(last_message.filter(|at| ends.last().is_none_or(|end| at > end)));
    ends.into_iter().map(|end| start_of_step(lines, end).unwrap_or(0)..=end).collect()
}

fn is_failure(line: &str) -> bool {
    let line = line.trim_ascii_end();
    line.starts_with(['#', 'T', 'E', '🚨']) && fits_any(line, STATUS_LINES) && !line.ends_with(" 0.")
}

fn start_of_step(lines: &[&str], end: usize) -> Option<usize> {
    // Travis names the command. Any other line that starts with `$ ` may be a tool's own.
    let named = lines[end].strip_prefix("The command \"");
    let is_named =
        |line: &str| line.strip_prefix("$ ").zip(named).is_some_and(|(it, named)| named.starts_with(it.trim_end()));
    lines[..end].iter().rposition(|line| starts_with_any(line, STEP_STARTS) || is_named(line))
}
