//! Replies in rows: the text and tables of aws, the tables and tsv of az, and kubectl's custom columns. A profile may
//! choose the form, so it is told by the line: cells stand between bars, tabs or runs of spaces.

use std::iter::zip;

use super::document::Document;
use super::names::{is_path, is_random, is_secret, is_secret_name, is_upper_case};
use super::queries::Part;
use super::request::Request;
use super::sources::Listing::{Credentials, Objects, Secret};
use super::values::is_complaint;
use crate::text::scan::{WordList, consists_of, fits, starts_with_any};

/// In the text of aws, a row starts with the name of its part of the reply.
const SECRET_PARTS: WordList = WordList(
    "PARAMETER PARAMETERS SECRETVALUES CREDENTIALS ROLECREDENTIALS ACCESSKEY AUTHORIZATIONDATA AUTHENTICATIONRESULT \
    SERVICESPECIFICCREDENTIAL USERPOOLCLIENT VARIABLES",
);
const OPEN_PARTS: WordList = WordList("VERSIONSTAGES INVALIDPARAMETERS ASSUMEDROLEUSER FEDERATEDUSER ERRORS");
const OPEN_FIELDS: WordList = WordList("String StringList SecureString text Active Inactive");

#[derive(Clone, Default)]
pub struct Table {
    /// The titles of the columns, and the number of bars before them.
    header: (Vec<String>, usize),
    last: Option<Line>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Line {
    Rule,
    Heading,
    Row,
    /// A row whose secret may go on, as a value with a line break does.
    Unfinished,
}

impl Table {
    /// The secret cells, if the line is a row.
    pub fn read<'a>(&mut self, line: &'a str, request: &Request, document: &mut Document) -> Option<Vec<&'a str>> {
        let uses = |program: &str| request.any(|ask| ask.program.name == program);
        let (last, inner) = (self.last.take(), line.trim_matches('|'));
        let (is_filtered, is_payload) = (request.any(|it| it.part == Part::Lines), request.has(Secret, Part::Payload));
        if line.len() > 4 && consists_of(line, "|+- ") {
            // A table of aws opens with plain dashes. One in Markdown or from a database does not.
            let opens = consists_of(line, "-") && uses("aws");
            self.header.0.retain(|_| !line.starts_with('-') || last == Some(Line::Heading));
            self.last = (opens || last.is_some()).then_some(Line::Rule);
            return self.last.map(|_| Vec::new());
        }
        let is_grid = uses("aws") && line.starts_with('|') && (last.is_some() || request.has(Objects, Part::Lines));
        let is_tabbed = line.contains('\t') && (uses("aws") || uses("az"));
        let has_columns = || request.any(|ask| ask.program.args.iter().any(|arg| arg.contains("custom-columns=")));
        let is_spaced = !line.starts_with(' ') && (uses("az") || has_columns());
        let gap = [(is_grid, "|"), (is_tabbed, "\t"), (is_spaced, "  ")].iter().find(|it| it.0).map_or("\n", |it| it.1);
        let cells = Vec::from_iter(inner.split(gap).map(str::trim).filter(|cell| is_grid || !cell.is_empty()));
        if !is_grid && cells.len() < 2 {
            let is_ours = request.is_alone() || line.starts_with("    ");
            let goes_on = last == Some(Line::Unfinished) && is_ours && line != "{" && !is_complaint(line);
            self.header.0.retain(|_| goes_on);
            self.last = goes_on.then_some(if line.ends_with('|') { Line::Row } else { Line::Unfinished });
            return goes_on.then_some(cells);
        }
        // The headings of aws are centred, and its values stand two spaces in.
        let is_flush = |cell: &str| cell.starts_with("  ") && !cell.starts_with("   ") || cell.trim().is_empty();
        let is_top = self.header.0.is_empty() && cells.len() == 1;
        let is_centred = is_grid && last == Some(Line::Rule) && (is_top || !inner.split('|').take(2).all(is_flush));
        let may_have_titles = gap == "  " && last.is_none() && !is_filtered && !is_payload;
        let bars = line.len() - line.trim_start_matches('|').len();
        let is_heading = is_centred || may_have_titles && cells.iter().all(|cell| is_title(cell));
        self.last = Some(if is_heading { Line::Heading } else { Line::Row });
        if is_heading {
            self.header = (cells.iter().map(|cell| cell.to_string()).collect(), bars);
            return Some(Vec::new());
        }
        let is_reply = request.gives_values() || request.any(|it| it.listing >= Credentials && it.part != Part::Fields);
        let (titles, label) = (&self.header.0, cells[0]);
        let has_header = titles.len() > 1 && self.header.1 == bars && (is_grid || is_reply && !is_tabbed);
        let is_telling = |it: &&str| is_random(it) || starts_with_any(it, &["/", "arn:"]) || request.spells(it);
        let is_ours = is_grid || request.is_alone() || cells.iter().any(is_telling);
        let mut hides = |(title, cell): (&String, &'a str)| document.hides(title, cell, request).then_some(cell);
        let secrets = match inner.split_once('|') {
            _ if has_header && cells.len() == titles.len() => Vec::from_iter(zip(titles, cells).filter_map(hides)),
            // A value has a bar, a gap or a line break of its own.
            _ if has_header || !is_tabbed && is_payload => vec![inner.trim()],
            _ if OPEN_PARTS.has(label) => Vec::new(),
            _ if SECRET_PARTS.has(label) => unnamed(&cells[1..], request),
            _ if is_payload => return None,
            Some((_, value)) if is_grid && is_title(label) => Vec::from_iter(hides((&label.into(), value.trim()))),
            _ if is_reply && is_ours => unnamed(&cells, request),
            // The first of three is the row's label, such as `ENVIRONMENT`.
            _ => beside_a_secret_name(&cells[usize::from(is_tabbed && cells.len() == 3 && uses("aws"))..]),
        };
        let may_go_on = if is_grid { !line.ends_with('|') } else { uses("az") || request.has(Secret, Part::Whole) };
        if may_go_on && !secrets.is_empty() && !is_filtered {
            self.last = Some(Line::Unfinished);
        }
        Some(secrets).filter(|secrets| !secrets.is_empty() || is_grid || is_tabbed && request.is_alone())
    }
}

/// `SlotSetting`, `Expires_on` or `Column1`.
fn is_title(cell: &str) -> bool {
    let name = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    name.starts_with(|c: char| c.is_ascii_uppercase()) && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
}

/// In a row of one setting, the cells other than its name, if that is a secret's.
fn beside_a_secret_name<'a>(cells: &[&'a str]) -> Vec<&'a str> {
    let is_name = |cell: &str| !cell.contains([' ', '=', '"']) && !cell.starts_with("arn:") && is_secret_name(cell);
    // After the first cell, a word such as `token` is a value.
    let name = cells.iter().find(|cell| is_name(cell) && (**cell == cells[0] || cell.contains(char::is_uppercase)));
    let is_value = |cell: &&str| name.is_some_and(|name| name != cell && is_secret(name, cell));
    cells.iter().copied().filter(is_value).filter(|cell| !cell.starts_with("arn:")).collect()
}

/// All fields but ARNs, times, types and names: those that the command or an ARN spells, paths and variables.
fn unnamed<'a>(fields: &[&'a str], request: &Request) -> Vec<&'a str> {
    let arn = fields.iter().find(|field| field.starts_with("arn:")).unwrap_or(&"");
    let is_in_arn = |it: &str| arn.contains(&format!(":secret:{it}-")) || arn.ends_with(&format!(":parameter/{it}"));
    let is_name = |it: &str| request.spells(it) || is_path(it) || is_upper_case(it) && it.contains('_');
    let is_open = |it: &str| it.starts_with("arn:") || is_in_arn(it) || fits(it, "#-#-#T#:#:#*") || OPEN_FIELDS.has(it);
    fields.iter().copied().filter(|field| !is_name(field) && !is_open(field)).collect()
}
