//! Lays a report out in 80 columns. Names in it come from commands and transcripts, so no control character passes.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use serde::Serialize;

use crate::sys::home;

pub const WIDTH: usize = 80;

/// Claude Code indents the answer to a slash command, and would wrap longer lines a second time.
const PROSE_WIDTH: usize = 74;

const REMARK_INDENT: &str = "      ";

const BOLD: &str = "1";
const DIM: &str = "2";
const RED: &str = "31";

pub struct Layout {
    text: String,
    has_colour: bool,
}

impl Layout {
    pub fn new() -> Layout {
        let declined = home::is_set("NO_COLOR") || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        Layout { text: String::new(), has_colour: io::stdout().is_terminal() && !declined }
    }

    /// Starts a section.
    pub fn heading(&mut self, text: &str) {
        self.gap();
        self.wrapped(text, BOLD);
    }

    pub fn paragraph(&mut self, text: &str) {
        self.wrapped(text, "");
    }

    /// The small print.
    pub fn note(&mut self, text: &str) {
        self.wrapped(text, DIM);
    }

    /// All of `text` with its spacing, on as many lines behind `label` as it needs.
    pub fn labelled(&mut self, label: &str, text: &str) {
        let chars: Vec<char> = printable(text).chars().collect();
        for (index, part) in chars.chunks(WIDTH - label.len()).enumerate() {
            let (start, width) = (if index == 0 { label } else { "" }, label.len());
            self.text += &format!("{start:width$}{}\n", String::from_iter(part));
        }
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// `columns` has a letter for each: `l` for text, which is cut to fit, `b` for text that is not, and `r` for figures.
    pub fn table(&mut self, columns: &str, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.table_with_remarks(columns, header, rows.into_iter().map(|row| (row, None)));
    }

    /// A row's remark stands below it.
    pub fn table_with_remarks(
        &mut self,
        columns: &str,
        header: &[&str],
        rows: impl IntoIterator<Item = (Vec<String>, Option<String>)>,
    ) {
        let header: Vec<String> = header.iter().map(|&name| name.to_owned()).collect();
        let rows: Vec<(Vec<String>, _)> =
            rows.into_iter().map(|(row, remark)| (row.iter().map(|cell| printable(cell)).collect(), remark)).collect();
        let all = || {
            [&header]
                .into_iter()
                .filter(|row| !row.is_empty())
                .map(|row| (row, DIM, None))
                .chain(rows.iter().map(|(row, remark)| (row, "", remark.as_deref())))
        };
        let is_text: Vec<bool> = columns.chars().map(|kind| kind != 'r').collect();
        let may_cut = |at: usize| columns.as_bytes()[at] == b'l';
        let widest = |at: usize| all().filter_map(|(row, ..)| row.get(at)).map(|cell| cell.chars().count()).max();
        let mut widths: Vec<usize> = (0..is_text.len()).map(|at| widest(at).unwrap_or(0)).collect();
        while widths.iter().map(|width| width + 2).sum::<usize>() > WIDTH
            && let Some(at) =
                (0..widths.len()).filter(|at| may_cut(*at) && widths[*at] > 8).max_by_key(|at| widths[*at])
        {
            widths[at] -= 1;
        }
        for (row, style, remark) in all() {
            let cell = |(at, cell): (usize, &String)| {
                let width = widths[at];
                let is_loss = !is_text[at] && cell.len() > 1 && cell.starts_with('-');
                let padded =
                    if is_text[at] { format!("{:width$}", cut(cell, width)) } else { format!("{cell:>width$}") };
                format!("  {}", self.painted(&padded, if is_loss { RED } else { "" }))
            };
            let line: String = row.iter().enumerate().map(cell).collect();
            self.text += &(self.painted(line.trim_end(), style) + "\n");
            if let Some(remark) = remark {
                self.text += &format!("{REMARK_INDENT}{}\n", self.painted(&printable(remark), DIM));
            }
        }
    }

    pub fn print(self) -> anyhow::Result<()> {
        Ok(io::stdout().write_all(self.text.as_bytes())?)
    }

    fn wrapped(&mut self, text: &str, style: &str) {
        let mut lines: Vec<String> = Vec::new();
        // A command in backquotes stays on one line.
        let mut in_code = false;
        let breaks = |c: char| {
            in_code ^= c == '`';
            c == ' ' && !in_code
        };
        for word in printable(text).split(breaks) {
            match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < PROSE_WIDTH) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
        for line in lines {
            self.text += &(self.painted(&line, style) + "\n");
        }
    }

    fn painted(&self, text: &str, style: &str) -> String {
        if self.has_colour && !style.is_empty() { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_owned() }
    }
}

pub fn print_json(report: &impl Serialize) -> anyhow::Result<()> {
    Ok(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(report)?)?)
}

/// A path as the user would type it.
pub fn path(path: &Path) -> String {
    path.strip_prefix(home::user()).map_or(path.to_owned(), |rest| Path::new("~").join(rest)).display().to_string()
}

/// Text from a file or a command, made unable to move the cursor or to reorder what stands around it.
pub fn printable(text: &str) -> String {
    let is_control = |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// Leaves out the middle, since paths differ at their end and commands at their start.
fn cut(text: &str, width: usize) -> String {
    let chars: Vec<char> = text.chars().collect();
    if chars.len() <= width {
        return text.to_owned();
    }
    let (start, end) = (width / 2, (width - 1) / 2);
    chars[..start].iter().chain(&['…']).chain(&chars[chars.len() - end..]).collect()
}
