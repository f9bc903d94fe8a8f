//! Replies in rows: `--output text` and `--output table` of aws, and kubectl's custom columns. A profile may choose
//! the form, so it is told by the line.

use super::document::Document;
use super::names::{is_placeholder, is_secret};
use super::plan::Plan;
use super::values::is_complaint;
use super::{Spans, span_of};
use crate::text::scan::{consists_of, fits, is_among};

/// In text, a row starts with the name of its part of the reply.
const SECRET_PARTS: &str = "PARAMETER PARAMETERS SECRETVALUES CREDENTIALS ROLECREDENTIALS ACCESSKEY AUTHORIZATIONDATA \
    AUTHENTICATIONRESULT SERVICESPECIFICCREDENTIAL USERPOOLCLIENT VARIABLES";
const OPEN_PARTS: &str = "VERSIONSTAGES INVALIDPARAMETERS ASSUMEDROLEUSER FEDERATEDUSER ERRORS";
const OPEN_FIELDS: &str = "String StringList SecureString text Active Inactive";

#[derive(Clone, Default)]
pub struct Rows {
    /// The last row that stood alone between two rules of a table.
    header: Row,
    last: Row,
    rows_since_rule: Option<usize>,
    /// How many cells the last rule has. A value may hold bars of its own.
    width: Option<usize>,
    /// Whether a cell has a line break, so that its row goes on.
    is_unfinished: bool,
    /// Likewise perhaps a secret in text, where nothing marks the end of a row.
    follows_secret: bool,
}

#[derive(Clone, Default)]
struct Row {
    depth: usize,
    cells: Vec<String>,
}

impl Rows {
    /// Whether the line is a row, so that its values are dealt with.
    pub fn read(&mut self, line: &str, plan: &Plan, document: &mut Document, spans: &mut Spans) -> bool {
        // A table opens with plain dashes, unless a filter took them. One in Markdown or from a database does not.
        let is_in_table = self.rows_since_rule.is_some();
        let may_be_cut = plan.is_filtered && !plan.reads_files;
        let is_rule = line.len() > 4 && consists_of(line, if is_in_table || may_be_cut { "|+-" } else { "-" });
        let mut secrets = Vec::new();
        let is_row = if plan.aws_rows && is_rule {
            if line.starts_with('-') {
                self.header = Row::default();
            } else if self.rows_since_rule == Some(1) {
                self.header = std::mem::take(&mut self.last);
            }
            self.rows_since_rule = Some(0);
            self.width = Some(line.matches('+').count().saturating_sub(1));
            self.is_unfinished = false;
            true
        } else if self.is_unfinished {
            self.is_unfinished = !line.ends_with('|');
            secrets.push(line.trim_end_matches(['|', ' ']));
            true
        } else if plan.aws_rows && line.starts_with('|') && (is_in_table || may_be_cut && line.contains("|  ")) {
            secrets = self.read_table(line, plan, document);
            self.is_unfinished = plan.is_alone && !plan.is_filtered && !line.ends_with('|');
            true
        } else {
            self.rows_since_rule = None;
            self.read_text(line, plan).map(|found| secrets = found).is_some()
        };
        spans.extend(secrets.into_iter().filter(|secret| !is_placeholder(secret)).map(|secret| span_of(secret, line)));
        is_row
    }

    fn read_table<'a>(&mut self, line: &'a str, plan: &Plan, document: &mut Document) -> Vec<&'a str> {
        let inner = line.trim_matches('|');
        let cells: Vec<&str> = inner.split('|').map(str::trim).collect();
        let depth = span_of(inner, line).start;
        self.last = Row { depth, cells: cells.iter().map(|cell| cell.to_string()).collect() };
        self.rows_since_rule = self.rows_since_rule.map(|rows| rows + 1);
        // Titles and headers are centred, and values stand two spaces in.
        let is_flush = |cell: &str| cell.starts_with("  ") && !cell.starts_with("   ") || cell.trim().is_empty();
        let is_top = self.header.cells.is_empty() && cells.len() == 1;
        let is_heading = self.rows_since_rule == Some(1) && (is_top || !inner.split('|').take(2).all(is_flush));
        if is_heading || is_header(&cells, plan) {
            return Vec::new();
        }
        let mut hides = |key: &str, cell| document.hides(key, cell, plan);
        let header = &self.header.cells;
        if header.len() > 1 && self.header.depth == depth {
            return match header.len() == cells.len() {
                true => header.iter().zip(cells).filter(|(key, cell)| hides(key, cell)).map(|(_, cell)| cell).collect(),
                // A value has a bar or a line break of its own.
                false => vec![inner.trim()],
            };
        }
        if self.width == Some(1) {
            return Vec::from_iter(plan.values.then_some(inner.trim()));
        }
        let is_title = |key: &str| !key.is_empty() && plan.columns.iter().any(|column| column.title == key);
        match inner.split_once('|').map(|(key, value)| (key.trim(), value.trim())) {
            Some((key, value)) if is_title(key) => Vec::from_iter(hides(key, value).then_some(value)),
            Some(_) if !plan.columns.is_empty() => by_column(&cells, plan).unwrap_or(cells),
            Some((key, value)) if hides(key, value) => vec![value],
            Some(_) if cells.len() == 2 => Vec::new(),
            Some(_) if plan.is_reply => unnamed(&cells),
            _ if plan.values => cells,
            _ => named(&cells),
        }
    }

    fn read_text<'a>(&mut self, line: &'a str, plan: &Plan) -> Option<Vec<&'a str>> {
        if !plan.aws_rows {
            let cells: Vec<&str> = line.split("   ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
            return is_header(&cells, plan).then(Vec::new).or_else(|| by_column(&cells, plan));
        }
        let fields: Vec<&str> = line.split('\t').collect();
        let (first, rest) = fields.split_first()?;
        let is_secret_row = is_among(SECRET_PARTS, first) || first.starts_with("arn:") && first.contains(":secret:");
        let secrets = match rest {
            [] => {
                self.follows_secret &= line != "{";
                return (self.follows_secret && !is_complaint(line)).then(|| vec![line]);
            }
            _ if is_among(OPEN_PARTS, first) => Vec::new(),
            _ if is_among(SECRET_PARTS, first) => unnamed(rest),
            _ if plan.is_all_payload => return None,
            _ if is_secret_row && plan.columns.is_empty() => unnamed(&fields),
            _ if (plan.values || plan.is_reply) && plan.is_alone => {
                by_column(&fields, plan).unwrap_or_else(|| unnamed(&fields))
            }
            _ if plan.values => by_column(&fields, plan)?,
            _ => Some(named(&fields)).filter(|secrets| !secrets.is_empty() || plan.is_alone)?,
        };
        self.follows_secret = plan.payload && plan.is_alone && !secrets.is_empty();
        Some(secrets)
    }
}

fn is_header(cells: &[&str], plan: &Plan) -> bool {
    // az gives each title a capital.
    let titles = plan.columns.iter().map(|column| column.title.to_lowercase());
    !cells.is_empty() && titles.eq(cells.iter().map(|cell| cell.to_lowercase()))
}

fn by_column<'a>(cells: &[&'a str], plan: &Plan) -> Option<Vec<&'a str>> {
    let secrets = cells.iter().zip(&plan.columns).filter(|(_, column)| column.is_secret).map(|(cell, _)| *cell);
    (!cells.is_empty() && cells.len() == plan.columns.len()).then(|| secrets.collect())
}

/// The fields that follow a telling name.
fn named<'a>(fields: &[&'a str]) -> Vec<&'a str> {
    let is_pair = |pair: &&[&str]| !pair[0].starts_with("arn:") && !pair[1].starts_with("arn:");
    // The first of three is the row's label, such as `SECRETS`.
    let pair = fields.windows(2).next_back().filter(is_pair).filter(|_| fields.len() <= 3);
    Vec::from_iter(pair.filter(|pair| is_secret(pair[0], pair[1])).map(|pair| pair[1]))
}

/// All fields but ARNs, times, types, and the name that an ARN repeats.
fn unnamed<'a>(fields: &[&'a str]) -> Vec<&'a str> {
    let arn = fields.iter().find(|field| field.starts_with("arn:")).unwrap_or(&"");
    let parameter = arn.split_once(":parameter/").map(|(_, name)| name);
    let secret = || Some(arn.split_once(":secret:")?.1.rsplit_once('-')?.0);
    let mut name = parameter.or_else(secret);
    let is_open =
        |field: &str| field.starts_with("arn:") || fits(field, "#-#-#T#:#:#*") || is_among(OPEN_FIELDS, field);
    let mut is_name = |field: &str| name.take_if(|name| *name == field.trim_start_matches('/')).is_some();
    fields.iter().copied().filter(|field| !is_name(field) && !is_open(field)).collect()
}
