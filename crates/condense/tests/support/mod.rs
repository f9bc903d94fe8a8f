//! Loads fixtures, runs the engine with Claude Code's limits, and checks the promises on a result.
#![allow(dead_code, reason = "each test file uses its own part")]

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use condense::{Command, Condensed, Delivery, Limits, Options, Unit};
use serde::Deserialize;

pub const LOG: &str = "/tmp/logs/bash-diet/0123abcd.log";

/// A fixture: its `case.json`, and the `output.txt` beside it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// `TOOL/CASE`.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub output: Vec<u8>,
    pub command: String,
    pub cwd: Option<String>,
    pub exit: i64,
    /// The row of the docs' table of savings that counts it.
    pub family: Option<String>,
    /// The tool and version that printed it.
    pub tool: String,
    pub source: Source,
    /// Facts that must survive.
    pub keep: Vec<String>,
    /// Text that must go.
    #[serde(default)]
    pub drop: Vec<String>,
    /// Passing tests that stay only because the command is verbose.
    #[serde(default)]
    pub named: Vec<String>,
    /// Whether the output must reach the model untouched.
    #[serde(default)]
    pub verbatim: bool,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Recorded,
    Constructed,
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// Every fixture, or those whose name contains `$CASE`.
pub fn cases() -> Vec<Case> {
    let folders = |path: &Path| {
        fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect::<Vec<_>>()
    };
    let mut cases: Vec<Case> = folders(&fixtures())
        .iter()
        .flat_map(|tool| folders(tool))
        .map(|folder| {
            let name = folder.strip_prefix(fixtures()).unwrap().display().to_string();
            let case = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap())
                .unwrap_or_else(|error| panic!("{name}/case.json: {error}"));
            Case { name, output: fs::read(folder.join("output.txt")).unwrap(), ..case }
        })
        .collect();
    let wanted = std::env::var("CASE").unwrap_or_default();
    cases.retain(|case| case.name.contains(&wanted));
    cases.sort_by(|a, b| a.name.cmp(&b.name));
    assert!(!cases.is_empty());
    cases
}

/// Whether generated files are to be written, and not compared.
pub fn updates() -> bool {
    std::env::var_os("UPDATE").is_some()
}

impl Case {
    pub fn folder(&self) -> PathBuf {
        fixtures().join(&self.name)
    }

    /// `None` if the raw output stands.
    pub fn condensed(&self) -> Option<Condensed> {
        condense::condense(&Command::parse(&self.command), &self.options(), &self.output, &delivery(self.exit))
    }

    pub fn options(&self) -> Options {
        Options { cwd: self.cwd.clone(), ..Options::default() }
    }

    /// The result for this command had it printed `output`.
    pub fn result_for(&self, output: &[u8]) -> String {
        result_with(&self.command, &self.options(), output, &delivery(self.exit))
    }
}

pub fn delivery(exit: i64) -> Delivery<'static> {
    let (whole, unit) = if exit == 0 { (30_000, Unit::Bytes) } else { (10_000, Unit::Utf16) };
    let limits = Limits { whole, unit, fold_to: 4_000, fold_at: None };
    Delivery { limits, failed: exit != 0, log_path: Some(LOG), shown: &[] }
}

pub fn result_with(command: &str, options: &Options, output: &[u8], delivery: &Delivery) -> String {
    let result = condense::condense(&Command::parse(command), options, output, delivery);
    result.map_or_else(|| String::from_utf8_lossy(output).into_owned(), |result| result.text)
}

pub fn result(command: &str, exit: i64, output: impl AsRef<[u8]>) -> String {
    result_with(command, &Options::default(), output.as_ref(), &delivery(exit))
}

pub fn names_log(result: &str) -> bool {
    result.ends_with(&format!("[full output: {LOG}]\n"))
}

pub fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|number| line(number) + "\n").collect()
}

/// Without colour, and with each run of spaces and tabs as one space.
pub fn plain(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let mut bare = parts.next().unwrap().to_owned();
    parts.for_each(|part| bare.push_str(part.split_once(|c| ('@'..='~').contains(&c)).map_or("", |(_, rest)| rest)));
    let mut plain = String::new();
    for c in bare.chars().map(|c| if c == '\t' { ' ' } else { c }) {
        if c != ' ' || !plain.ends_with(' ') {
            plain.push(c);
        }
    }
    plain
}

/// Whether a reader finds `fact` in `result`. A `folder/file:line` may be split over headings.
pub fn survives(fact: &str, result: &str) -> bool {
    let (fact, result) = (plain(fact), plain(result));
    if result.contains(&fact) {
        return true;
    }
    let (path, number) = fact.split_once(':').unwrap_or((&fact, ""));
    let is_place =
        !fact.contains(' ') && fact.contains(['/', ':']) && number.chars().all(|c| c.is_ascii_digit() || c == ':');
    let (folders, file) = path.trim_end_matches('/').rsplit_once('/').unwrap_or(("", path));
    let has_number = |after: &str| {
        let rows = after.lines().skip(1).take_while(|row| row.starts_with(|c: char| c == ' ' || c.is_ascii_digit()));
        rows.chain([after.trim_start_matches(':')]).any(|row| row.trim_start().starts_with(number))
    };
    is_place
        && folders.split('/').all(|folder| result.contains(folder))
        && result.match_indices(file).any(|(at, _)| has_number(&result[at + file.len()..]))
}

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| word.chars().count() > 1).collect()
}

/// What `result` does that no result may do.
pub fn broken_promises(output: &[u8], result: &str) -> Vec<String> {
    let raw = String::from_utf8_lossy(output);
    if result == raw {
        return Vec::new();
    }
    let (printed, said) = (plain(&raw), plain(result));
    let unbracketed: String = said
        .lines()
        .map(|line| match line.find('[').zip(line.rfind(']')) {
            Some((open, close)) if open < close => format!("{} {}\n", &line[..open], &line[close..]),
            _ => format!("{line}\n"),
        })
        .collect();
    let mut faults = Vec::new();
    // A report in JSON holds its words between escapes.
    let unescaped = plain(&printed.replace("\\u001b", "\x1b").replace("\\n", "\n").replace("\\t", "\t"));
    let tools_words = &words(&printed) | &words(&unescaped);
    if let Some(word) = words(&unbracketed).difference(&tools_words).min() {
        faults.push(format!("invented {word:?}"));
    }
    let is_redrawn = raw.contains('\x1b') || raw.replace("\r\n", "").contains('\r');
    if let Some(word) = words(&printed).difference(&words(&said)).min().filter(|_| !names_log(result) && !is_redrawn) {
        faults.push(format!("left out {word:?} but named no log"));
    }
    if result.len() > output.len() {
        faults.push("grew".to_owned());
    }
    faults
}

/// A seeded xorshift generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }
}
