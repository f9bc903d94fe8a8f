//! The property that guards the policy. Each line of each fixture's output is in the result byte for byte, or can be
//! recovered by one of the regroupings named here, or is left out under a log line.

mod support;

use std::collections::HashSet;

use condense::{Command, Condensed, Delivery};
use support::{Case, cases, delivery};

struct Regrouping {
    name: &'static str,
    /// The recognisers that may use it; none means any.
    used_by: &'static [&'static str],
    recovers: fn(line: &str, result: &Seen) -> bool,
}

const REGROUPINGS: &[Regrouping] = &[
    Regrouping {
        name: "JSON without its layout",
        used_by: &["json", "forge-api"],
        recovers: |line, seen| seen.joined.contains(&without_layout(line)),
    },
    Regrouping { name: "blank line", used_by: &[], recovers: |line, _| line.trim().is_empty() },
    Regrouping { name: "indent", used_by: &[], recovers: |line, seen| seen.unindented.contains(line.trim_start()) },
    Regrouping {
        name: "padding and rules",
        used_by: &[],
        recovers: |line, seen| seen.unpadded.contains(&unpadded(line)),
    },
    Regrouping {
        name: "a diff's header in one line",
        used_by: &["diff"],
        recovers: |line, seen| {
            let path = line.split_once(" b/").or(line.split_once(" a/")).map(|(_, path)| path.trim_end());
            path.is_some_and(|path| seen.lines.contains(&*format!("diff --git {path}")))
                || path.is_some_and(|path| {
                    seen.lines.iter().any(|it| it.starts_with("diff --git a/") && it.contains(path))
                })
        },
    },
    Regrouping {
        name: "path, prefix or message said once",
        used_by: &[
            "search",
            "paths",
            "du",
            "ls",
            "file-moves",
            "git-status",
            "git-stat",
            "git-log",
            "diagnostics",
            "eslint",
            "npm",
            "coverage",
            "uv",
            "apt",
            "linter-progress",
            "terraform",
            "ansible",
            "pyright",
        ],
        recovers: |line, seen| tokens(line).all(|token| seen.tokens.contains(token)),
    },
];

/// A result, in the forms in which lines are sought.
struct Seen<'a> {
    lines: HashSet<&'a str>,
    unindented: HashSet<&'a str>,
    unpadded: String,
    joined: String,
    tokens: HashSet<&'a str>,
}

impl<'a> Seen<'a> {
    fn new(result: &'a str) -> Self {
        let once = |line: &'a str| line.strip_suffix(" times]").and_then(|rest| Some(rest.rsplit_once(" [")?.0));
        let lines: HashSet<&str> = result.split('\n').flat_map(|line| [Some(line), once(line)]).flatten().collect();
        Self {
            unindented: lines.iter().map(|line| line.trim_start()).collect(),
            lines,
            unpadded: unpadded(result),
            joined: result.replace('\n', ""),
            tokens: tokens(result).collect(),
        }
    }
}

/// Words and numbers.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|token| !token.is_empty())
}

fn unpadded(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || ".=_-|*`═─━⎯│├└┌┐┘┤┬┴┼╷╵".contains(c), "")
}

fn without_layout(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let stays = |c: &char| {
        in_string ^= *c == '"' && !is_escaped;
        is_escaped = *c == '\\' && !is_escaped;
        in_string || !c.is_whitespace()
    };
    json.chars().filter(stays).collect()
}

/// The name of the way in which each line of the output is accounted for, or else a complaint.
fn account(case: &Case, result: &Condensed) -> Vec<Result<&'static str, String>> {
    let claims = condense::explain(&Command::parse(&case.command), &case.options(), &case.output);
    let (output, seen) = (String::from_utf8_lossy(&case.output), Seen::new(&result.text));
    let way = |(number, raw): (u64, &str)| {
        // gh spells out the colours of a CI log.
        let raw = if result.names_log { raw.replace("^[[", "\x1b[") } else { raw.to_owned() };
        let line = condense::strip_escapes(&raw);
        let claim = claims.iter().find(|claim| (claim.first..=claim.last).contains(&number));
        let regrouper =
            claim.filter(|claim| claim.fate != "kept" && claim.fate != "unclaimed").and_then(|it| it.owner.clone());
        let name = regrouper.map(String::from);
        let regrouper = name.as_deref();
        let may_use =
            |way: &&Regrouping| regrouper.is_some_and(|it| way.used_by.is_empty() || way.used_by.contains(&it));
        if seen.lines.contains(&*line) || line.is_empty() && seen.joined.contains(" empty lines]") {
            Ok("byte for byte")
        } else if result.names_log && result.left_out.iter().any(|range| range.contains(&number)) {
            Ok("left out")
        } else if line.trim_end_matches('\r').contains(['\r', '\x08']) || moves_cursor(&output) {
            Ok("redraw")
        } else {
            let recovers = |text: &str| {
                let found = REGROUPINGS.iter().filter(may_use).find(|way| (way.recovers)(text, &seen));
                found.map(|way| way.name).or(seen
                    .unindented
                    .contains(text.trim_start())
                    .then_some("task's prefix said once")
                    .filter(|_| text.len() < line.len()))
            };
            let past_prefix = past_prefix(&line, &seen, result.names_log);
            recovers(&line)
                .or_else(|| recovers(past_prefix?))
                .ok_or_else(|| format!("{number} by {regrouper:?}: {line:?}"))
        }
    };
    (1..).zip(output.split_terminator('\n')).map(way).collect()
}

fn moves_cursor(output: &str) -> bool {
    output.split("\x1b[").skip(1).any(|rest| rest.trim_start_matches(char::is_numeric).starts_with(['A', 'F', 'G']))
}

/// The line after a CI runner's timestamp, which is in the log, or after a task's prefix that the result has above it.
fn past_prefix<'a>(line: &'a str, seen: &Seen, names_log: bool) -> Option<&'a str> {
    let stamp_end = line.match_indices('Z').map(|(at, _)| at).find(|at| *at >= 27 && line.as_bytes()[at - 8] == b'.');
    let after_stamp = stamp_end.filter(|_| names_log).map(|at| &line[at + 1..]);
    let text = after_stamp.unwrap_or(line).trim_start();
    let cuts = text.match_indices(' ').map(|(at, _)| at).chain([text.len()]).take(4);
    cuts.filter(|at| *at > 0 && seen.lines.contains(&text[..*at])).last().map(|at| &text[at..]).or(after_stamp)
}

#[test]
fn each_line_is_there_or_regrouped_or_left_out_under_a_log_line() {
    let (mut faults, mut ways) = (Vec::new(), HashSet::new());
    for case in cases() {
        let without_log = Delivery { log_path: None, ..delivery(case.exit) };
        let without_log =
            condense::condense(&Command::parse(&case.command), &case.options(), &case.output, &without_log);
        for result in case.condensed().into_iter().chain(without_log) {
            assert_eq!(result.names_log, support::names_log(&result.text), "{}", case.name);
            let (found, lost): (Vec<_>, Vec<_>) = account(&case, &result).into_iter().partition(Result::is_ok);
            ways.extend(found.into_iter().flatten());
            faults.extend(
                lost.into_iter().filter_map(Result::err).take(3).map(|fault| format!("{}: {fault}", case.name)),
            );
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    if std::env::var_os("CASE").is_none() {
        assert!(REGROUPINGS.iter().all(|way| ways.contains(way.name)), "a regrouping is no longer used: {ways:?}");
    }
}
