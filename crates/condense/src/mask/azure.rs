//! The rows of az: `-o table`, which has a header, and `-o tsv`, which has none. Its settings may choose the form, so
//! that is told by the line.

use super::document::Document;
use super::names::{is_secret, is_secret_name};
use super::plan::Plan;
use super::{Spans, span_of};
use crate::text::scan::consists_of;

#[derive(Clone, Default)]
pub struct AzureRows {
    /// The cells of the last line, which a rule of dashes makes the header.
    last: Vec<String>,
    /// Empty outside a table.
    header: Vec<String>,
    /// A value with line breaks goes on in lines that have no other cell.
    follows_secret: bool,
}

impl AzureRows {
    /// Whether the line is a row, so that its values are dealt with.
    pub fn read(&mut self, line: &str, plan: &Plan, document: &mut Document, spans: &mut Spans) -> bool {
        let is_tsv = line.contains('\t');
        let cells = line.split(if is_tsv { "\t" } else { "  " }).map(str::trim).filter(|cell| !cell.is_empty());
        let cells: Vec<&str> = cells.collect();
        let above = std::mem::replace(&mut self.last, cells.iter().map(|cell| cell.to_string()).collect());
        // A query may pick a secret that looks like titles, or give titles that say nothing.
        let has_own_titles = !is_tsv && !plan.has_query && !plan.is_filtered && !line.starts_with(' ');
        let secrets = match cells[..] {
            [only] if self.follows_secret && !is_tsv && (plan.is_alone || line.starts_with("    ")) => Some(vec![only]),
            [] | [_] => {
                self.header.clear();
                None
            }
            _ if consists_of(line, "- ") => {
                self.header = above;
                None
            }
            _ if has_own_titles && self.header.is_empty() && cells.iter().all(is_title) => Some(Vec::new()),
            // An empty cell moves the others.
            _ if plan.is_reply || plan.values => (has_own_titles && cells.len() == self.header.len()).then(|| {
                let titled = self.header.iter().zip(cells);
                titled.filter(|(title, cell)| document.hides(title, cell, plan)).map(|(_, cell)| cell).collect()
            }),
            _ => Some(beside_a_secret_name(&cells)).filter(|secrets| !secrets.is_empty()),
        };
        let has_secrets = secrets.as_ref().is_some_and(|secrets| !secrets.is_empty());
        self.follows_secret = !plan.is_filtered && (has_secrets || self.follows_secret && line.is_empty());
        spans.extend(secrets.iter().flatten().map(|secret| span_of(secret, line)));
        secrets.is_some()
    }
}

/// `SlotSetting`, `Expires_on` or `Column1`.
fn is_title(cell: &&str) -> bool {
    let name = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
}

/// In a row of one setting, the cells other than its name, if that is a secret's.
fn beside_a_secret_name<'a>(cells: &[&'a str]) -> Vec<&'a str> {
    let is_name = |cell: &str| !cell.contains([' ', '=', '"', '/']) && is_secret_name(cell);
    // After the first cell, a word such as `token` is a value.
    let at = (0..cells.len()).find(|at| is_name(cells[*at]) && (*at == 0 || cells[*at].contains(char::is_uppercase)));
    let Some(at) = at else { return Vec::new() };
    cells[..at].iter().chain(&cells[at + 1..]).copied().filter(|cell| is_secret(cells[at], cell)).collect()
}
