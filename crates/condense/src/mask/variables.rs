//! Listings of variables: `NAME=value` as `env` prints it, and the quoted forms of bash and zsh.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{is_path, is_secret, is_secret_name};
use super::patterns::is_base64;
use super::plan::Plan;
use super::{Spans, span_of};
use crate::text::scan::is_among;

/// Shorter lines of a known secret are masked only where they follow its name.
const MIN_KNOWN_LINE: usize = 8;
/// Only a value of this length is sought inside other lines: a password `postgres` must not hide the user's name.
const MIN_KNOWN_PART: usize = 16;

#[derive(Clone, Default)]
pub struct Variables {
    environment: FxHashMap<String, String>,
    /// Each line of each secret in the environment.
    known_lines: FxHashSet<String>,
    open: Open,
}

/// How the last secret goes on in the next line.
#[derive(Clone, Default)]
enum Open {
    #[default]
    No,
    Quoted(Quoting),
    /// With these lines.
    Known(VecDeque<String>),
    /// Perhaps: up to the next variable.
    Unquoted,
}

/// Where a shell would be after reading part of a value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Quoting {
    /// `'`, `"`, or `$` for `$'`.
    quote: Option<char>,
    parentheses: usize,
}

struct Assignment<'a> {
    name: &'a str,
    value: &'a str,
    /// Whether `declare`, `export` or the like stands before it.
    is_declared: bool,
}

impl Variables {
    pub fn new(environment: &[(String, String)]) -> Self {
        let secrets =
            environment.iter().filter(|(name, value)| is_secret(name, value) || value.contains("PRIVATE KEY-"));
        let lines = secrets.flat_map(|(_, value)| value.lines()).map(str::trim);
        let is_telling = |line: &&str| line.len() >= MIN_KNOWN_LINE && !line.starts_with("-----") && !is_path(line);
        Self {
            environment: environment.iter().cloned().collect(),
            known_lines: lines.filter(is_telling).map(str::to_owned).collect(),
            open: Open::No,
        }
    }

    /// Whether the line is part of a listing.
    pub fn read(&mut self, line: &str, plan: &Plan, spans: &mut Spans) -> bool {
        let assignment = assignment(if plan.is_alone && plan.is_filtered { line.trim_start() } else { line })
            .filter(|assignment| !self.is_from_a_file(assignment, plan));
        if self.continues(line, assignment.is_some(), plan, spans) {
            return true;
        }
        if assignment.is_some() || !plan.reads_files {
            self.find_known(line, spans);
        }
        let Some(Assignment { name, value, is_declared }) = assignment else {
            if plan.is_alone && plan.is_filtered && !plan.documents && !plan.echoes(line) {
                spans.extend(reshaped_secret(line).map(|secret| span_of(secret, line)));
            }
            return false;
        };
        let is_quoted = is_declared || plan.quotes;
        let mut quoting = Quoting::default();
        quoting.read(if is_quoted { value } else { "" });
        let shown = if is_quoted { without_quotes(value, quoting) } else { value };
        let known = self.environment.get(name).filter(|known| known.lines().next().unwrap_or_default() == value);
        // A value may start with a line break.
        let goes_on = quoting != Quoting::default() || known.is_some_and(|known| known.contains('\n'));
        if is_secret(name, shown) || goes_on && is_secret_name(name) {
            spans.push(span_of(shown, line));
            self.open = match known {
                _ if quoting != Quoting::default() => Open::Quoted(quoting),
                Some(known) => Open::Known(known.lines().skip(1).map(str::to_owned).collect()),
                None if plan.is_alone && !is_quoted => Open::Unquoted,
                None => Open::No,
            };
        }
        true
    }

    /// For a line that `printenv A B` printed of an inherited variable: whether that is a secret.
    pub fn is_printed_secret(&self, line: &str, plan: &Plan) -> Option<bool> {
        let is_printed = |name: &String| plan.printed_names.iter().any(|it| it == name || it.contains('$'));
        let holders =
            self.environment.iter().filter(|(name, value)| is_printed(name) && value.lines().any(|it| it == line));
        holders.map(|(name, value)| is_secret(name, value)).max()
    }

    /// Masks a further line of the last secret.
    fn continues(&mut self, line: &str, is_assignment: bool, plan: &Plan, spans: &mut Spans) -> bool {
        let mut masked = line;
        let continues = match &mut self.open {
            Open::No => false,
            Open::Known(lines) => lines.pop_front().is_some_and(|next| next == line),
            Open::Unquoted => !is_assignment && !plan.echoes(line),
            // A filter may have dropped the line with the closing quote.
            Open::Quoted(_) if plan.is_filtered && (is_assignment || !plan.is_alone || plan.echoes(line)) => false,
            Open::Quoted(quoting) => {
                quoting.read(line);
                if *quoting == Quoting::default() {
                    masked = line.strip_suffix(['"', '\'']).unwrap_or(line);
                    self.open = Open::No;
                }
                true
            }
        };
        match continues {
            true => spans.push(span_of(masked, line)),
            false => self.open = Open::No,
        }
        continues
    }

    fn find_known(&self, line: &str, spans: &mut Spans) {
        if self.known_lines.contains(line.trim()) {
            spans.push(span_of(line.trim(), line));
        }
        for known in self.known_lines.iter().filter(|known| known.len() >= MIN_KNOWN_PART) {
            spans.extend(line.match_indices(known.as_str()).map(|(_, found)| span_of(found, line)));
        }
    }

    /// In `cat .env; env`, a variable that the listing cannot hold is the file's.
    fn is_from_a_file(&self, assignment: &Assignment, plan: &Plan) -> bool {
        plan.reads_files
            && plan.lists_only_inherited
            && !self.environment.is_empty()
            && self.environment.get(assignment.name).is_none_or(|value| {
                !assignment.is_declared && value.lines().next().unwrap_or_default() != assignment.value
            })
    }
}

impl Quoting {
    fn read(&mut self, text: &str) {
        let mut chars = text.chars().peekable();
        while let Some(c) = chars.next() {
            match (self.quote, c) {
                (None | Some('"' | '$'), '\\') => _ = chars.next(),
                (None, '$') if chars.next_if_eq(&'\'').is_some() => self.quote = Some('$'),
                (None, '\'' | '"') => self.quote = Some(c),
                (None, '(') => self.parentheses += 1,
                (None, ')') => self.parentheses = self.parentheses.saturating_sub(1),
                (Some('\'' | '$'), '\'') | (Some('"'), '"') => self.quote = None,
                _ => {}
            }
        }
    }
}

/// What a filter has left of a secret: a line of a key that `sort` scattered, or `NAME: value` from awk.
fn reshaped_secret(line: &str) -> Option<&str> {
    if line.len() >= 40 && is_base64(line) && !is_path(line) {
        return Some(line);
    }
    let (name, value) = line.trim().split_once([':', ' ', '\t'])?;
    let value = value.trim_start();
    let is_length = value.len() <= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
    let says_presence = value.split(' ').any(|word| is_among("set unset present chars", word));
    (is_secret(name, value) && !is_length && !says_presence).then_some(value)
}

fn without_quotes(value: &str, at_end: Quoting) -> &str {
    let opened = value.strip_prefix("$'").or(value.strip_prefix(['"', '\'']));
    let closed =
        |inner| if at_end.quote.is_some() { inner } else { str::strip_suffix(inner, ['"', '\'']).unwrap_or(inner) };
    opened.map_or(value, closed)
}

fn assignment(line: &str) -> Option<Assignment<'_>> {
    let (before, value) = line.split_once('=')?;
    // What `grep -n`, `nl` and `diff` put in front.
    let numbered = before.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let before = match numbered.strip_prefix([':', '-', '\t']).filter(|_| numbered.len() < before.trim_start().len()) {
        Some(rest) => rest,
        None => before.strip_prefix("< ").or(before.strip_prefix("> ")).unwrap_or(before),
    };
    let (declaration, name) = before.rsplit_once(' ').unwrap_or(("", before));
    let keywords = "declare typeset export readonly local exported array association integer tied";
    let is_declared = is_among(keywords, declaration.split(' ').next().unwrap_or_default());
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-.%:/@".contains(c));
    // The last line of a base64 text ends in padding.
    let is_padding = matches!(value, "" | "=")
        && line.len().is_multiple_of(4)
        && is_base64(line)
        && name.contains(char::is_lowercase);
    (is_name && !is_padding && (is_declared || name.len() == before.len())).then_some(Assignment {
        name,
        value,
        is_declared,
    })
}
