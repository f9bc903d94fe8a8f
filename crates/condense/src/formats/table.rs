//! Tables padded with spaces. One tab parts the cells, so an empty cell still shows.

use std::ops::Range;

use crate::page::{Group, Page, Rank};
use crate::text::scan::squeeze;

/// Only the columns in this many leading characters are looked for; the last cell takes the rest.
const MAX_WIDTH: usize = 400;

/// Whether a line has padding between two of its words.
pub fn is_padded(line: &str) -> bool {
    line.trim().contains("  ")
}

/// Rewrites the header at `header` and the padded rows below it, if there are `min_rows`. Returns their end.
pub fn unpad_below(page: &Page, header: usize, min_rows: usize) -> usize {
    let end = page.end_of(header + 1, is_padded);
    if end - header > min_rows {
        unpad(page, header..end);
    }
    end
}

/// Rewrites `lines`, of which the first is the header.
fn unpad(page: &Page, lines: Range<usize>) {
    let starts = column_starts(&page.lines[lines.clone()]);
    for (index, line) in page.open_in(lines.clone()) {
        let mut offsets = line.char_indices().map(|(offset, _)| offset).enumerate();
        let mut cuts: Vec<usize> =
            starts.iter().map_while(|start| Some(offsets.find(|(column, _)| column == start)?.1)).collect();
        cuts.insert(0, 0);
        let mut cells: Vec<String> = cuts.windows(2).map(|cell| squeeze(&line[cell[0]..cell[1]])).collect();
        cells.push(narrow(line[cuts[cuts.len() - 1]..].trim()));
        match index == lines.start {
            true => page.rewrite(index, cells.join("\t"), Rank::Name),
            false => page.row(index, cells.join("\t"), Group::default()),
        }
    }
}

/// The line with each run of three or more spaces cut to two, which keeps cells apart from words.
pub fn narrow(line: &str) -> String {
    let mut narrow = String::with_capacity(line.len());
    for c in line.trim_end().chars() {
        if c != ' ' || !narrow.ends_with("  ") {
            narrow.push(c);
        }
    }
    narrow
}

/// Where each column but the first starts: after a position that is blank on every line, if the header names it.
fn column_starts(lines: &[&str]) -> Vec<usize> {
    let mut is_used = [false; MAX_WIDTH];
    for line in lines {
        line.chars().zip(&mut is_used).for_each(|(c, is_used)| *is_used |= c != ' ');
    }
    let header: Vec<char> = lines[0].chars().take(MAX_WIDTH).collect();
    let is_named = |start: usize| (start..header.len()).take_while(|at| is_used[*at]).any(|at| header[at] != ' ');
    (0..header.len()).filter(|at| is_used[*at] && (*at == 0 || !is_used[at - 1]) && is_named(*at)).skip(1).collect()
}
