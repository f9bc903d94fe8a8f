//! Writes a run of diagnostics: a message once above all its places, a file once above its other findings.
//!
//! ```text
//! error: cannot find symbol [2 places]
//!  src/shop/: Cart.java:6, Order.java:6
//! src/shop/Tax.java
//!  4: error: missing return statement
//!  9: error: unreachable statement
//! ```

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Diagnostic, Level};
use crate::page::Rank;
use crate::text::scan::common_folder;

/// A paragraph stays or goes as a whole when a result is cut, so a long one is split and repeats its heading.
const PARAGRAPH_BYTES: usize = 1_500;
/// Past this many findings, or this many places of one, the code is better read in its file.
const MAX_FINDINGS_QUOTED: usize = 40;
const MAX_PLACES_QUOTED: usize = 3;
const MAX_SOURCE_BYTES: usize = 200;
/// An absolute folder is said once if that saves this much.
const MIN_FOLDER_SAVING: usize = 60;

/// Diagnostics that differ only in their place.
type Finding<'r, 'a> = Vec<&'r Diagnostic<'a>>;

/// The paragraphs, errors first. If `last_stays_last`, the last diagnostic is neither moved nor grouped.
pub fn write(diagnostics: &[Diagnostic], last_stays_last: bool) -> Vec<(String, Rank)> {
    let (movable, last) = diagnostics.split_at(diagnostics.len() - usize::from(last_stays_last));
    let mut findings = group(movable);
    findings.sort_by_key(|finding| finding[0].level);
    findings.extend(last.iter().map(|diagnostic| vec![diagnostic]));

    let folder = common_folder(diagnostics.iter().map(|diagnostic| diagnostic.place.path));
    // Notes under an error in a system header name the user's files, which are not in that folder.
    let pays = folder.starts_with('/')
        && !folder.starts_with("/usr/")
        && folder.len() * (findings.len() - 1) >= MIN_FOLDER_SAVING;
    let mut report = Report {
        folder: if pays { folder } else { "" },
        quotes_source: findings.len() <= MAX_FINDINGS_QUOTED,
        advice_given: FxHashSet::default(),
        paragraphs: Vec::from_iter(pays.then(|| (format!("[paths below are in {folder}]"), Rank::Name))),
    };
    for section in findings.chunk_by(|a, b| share_heading(a, b)) {
        match section {
            [finding] if finding.len() > 1 => report.write_finding(finding),
            [finding] => report.write_single(finding[0]),
            _ => report.write_file(section),
        }
    }
    report.paragraphs
}

fn group<'r, 'a>(diagnostics: &'r [Diagnostic<'a>]) -> Vec<Finding<'r, 'a>> {
    let mut findings: Vec<Finding> = Vec::new();
    let mut known = FxHashMap::default();
    for diagnostic in diagnostics {
        let at = *known.entry((&diagnostic.message, &diagnostic.details)).or_insert(findings.len());
        match findings.get_mut(at) {
            Some(finding) => finding.push(diagnostic),
            None => findings.push(vec![diagnostic]),
        }
    }
    findings
}

/// A position in parentheses means nothing without its file's name in front.
fn share_heading(a: &Finding, b: &Finding) -> bool {
    let is_row = |finding: &Finding| finding.len() == 1 && finding[0].place.position.starts_with(':');
    is_row(a) && is_row(b) && (a[0].level, a[0].place.path) == (b[0].level, b[0].place.path)
}

struct Report<'r> {
    /// What is left off the front of every path.
    folder: &'r str,
    quotes_source: bool,
    advice_given: FxHashSet<&'r str>,
    paragraphs: Vec<(String, Rank)>,
}

impl<'r> Report<'r> {
    fn write_single(&mut self, diagnostic: &'r Diagnostic) {
        let text = format!("{}{}", self.place(diagnostic), self.after_place(diagnostic));
        self.paragraphs.push((text, rank(diagnostic)));
    }

    fn write_file(&mut self, section: &[Finding<'r, '_>]) {
        let row =
            |finding: &Finding<'r, '_>| format!("{}{}", &finding[0].place.position[1..], self.after_place(finding[0]));
        let rows = section.iter().map(row).collect();
        let first = section[0][0];
        self.write_rows(self.path(first), rows, rank(first));
    }

    fn write_finding(&mut self, finding: &Finding<'r, '_>) {
        let first = finding[0];
        let has_one_source = finding.iter().all(|other| other.source == first.source);
        let mut rows = match self.source(first) {
            Some(_) if !has_one_source && finding.len() <= MAX_PLACES_QUOTED => {
                let row = |one: &&'r Diagnostic| {
                    format!("{}{} | {}", self.place(one), one.particular, self.source(one).unwrap_or(""))
                };
                finding.iter().map(row).collect()
            }
            _ => self.places(finding),
        };
        let body = self.body(first, has_one_source);
        rows.last_mut().into_iter().for_each(|row| row.push_str(&body));
        let rule = finding.iter().find_map(|diagnostic| diagnostic.rule);
        let heading = format!("{} [{} places]", headline(first, rule), finding.len());
        self.write_rows(&heading, rows, rank(first));
    }

    fn write_rows(&mut self, heading: &str, rows: Vec<String>, rank: Rank) {
        let mut text = heading.to_owned();
        for row in rows {
            if text.len() > heading.len() + PARAGRAPH_BYTES {
                self.paragraphs.push((std::mem::replace(&mut text, heading.to_owned()), rank));
            }
            text.extend(["\n ", &row]);
        }
        self.paragraphs.push((text, rank));
    }

    /// One row for each folder, or more for one with many places.
    fn places(&self, finding: &Finding<'r, '_>) -> Vec<String> {
        const PLACES_IN_A_ROW: usize = 30;
        let folder_of = |diagnostic: &'r Diagnostic| common_folder([self.path(diagnostic)]);
        let row = |row: &[&'r Diagnostic]| {
            let folder = if row.len() > 1 { folder_of(row[0]) } else { "" };
            let names: Vec<String> =
                row.iter().map(|one| self.place(one).split_off(folder.len()) + &one.particular).collect();
            format!("{folder}{}{}", if folder.is_empty() { "" } else { ": " }, names.join(", "))
        };
        let folders = finding.chunk_by(|a, b| folder_of(a) == folder_of(b));
        folders.flat_map(|folder| folder.chunks(PLACES_IN_A_ROW)).map(row).collect()
    }

    fn path(&self, diagnostic: &'r Diagnostic) -> &'r str {
        &diagnostic.place.path[self.folder.len()..]
    }

    fn place(&self, diagnostic: &'r Diagnostic) -> String {
        format!("{}{}", self.path(diagnostic), diagnostic.place.position)
    }

    fn source(&self, diagnostic: &'r Diagnostic) -> Option<&'r str> {
        let is_wanted = self.quotes_source && diagnostic.level == Level::Error;
        diagnostic.source.filter(|code| is_wanted && (1..=MAX_SOURCE_BYTES).contains(&code.len()))
    }

    fn after_place(&mut self, diagnostic: &'r Diagnostic) -> String {
        format!(": {}{}{}", headline(diagnostic, diagnostic.rule), diagnostic.particular, self.body(diagnostic, true))
    }

    /// The lines under a message, each with a line break ahead of it.
    fn body(&mut self, diagnostic: &'r Diagnostic, with_source: bool) -> String {
        let mut text = String::new();
        if let Some(code) = self.source(diagnostic).filter(|_| with_source) {
            _ = write!(text, "\n  | {code}");
        }
        let new_advice = diagnostic.advice.iter().filter(|advice| self.advice_given.insert(advice));
        diagnostic.details.iter().chain(new_advice).for_each(|line| text.extend(["\n  ", line]));
        text
    }
}

fn headline(diagnostic: &Diagnostic, rule: Option<&str>) -> String {
    rule.map_or_else(|| diagnostic.message.clone(), |rule| format!("{} [{rule}]", diagnostic.message))
}

fn rank(diagnostic: &Diagnostic) -> Rank {
    if diagnostic.level == Level::Error { Rank::Cause } else { Rank::Detail }
}
