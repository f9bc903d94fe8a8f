//! Tables padded with spaces. One tab parts the cells, so an empty cell still shows.

use crate::page::{Group, Page, Rank};

/// Only the columns in this many leading characters are looked for; the last cell takes the rest.
const MAX_WIDTH: usize = 400;

/// Whether a line has padding between two of its words.
pub fn is_padded(line: &str) -> bool {
    line.trim().contains("  ")
}

/// Rewrites the header at `header` and the padded rows below it, if there are `min_rows`. Returns their end.
pub fn unpad_below(page: &Page, header: usize, min_rows: usize) -> usize {
    let end = end_below(page, header);
    if end - header > min_rows {
        for (index, row) in (header..).zip(unpad(&page.lines[header..end])) {
            match index == header {
                true => page.rewrite(index, row, Rank::Name),
                false => page.row(index, row, Group::default()),
            }
        }
    }
    end
}

pub fn is_header(line: &str) -> bool {
    let is_capitals = || line.bytes().all(|b| b.is_ascii_uppercase() || b" %-_/().#:".contains(&b));
    let names = || line.split(' ').filter(|word| word.bytes().any(|b| b.is_ascii_uppercase())).count();
    (line.starts_with("Filesystem ") || is_capitals()) && is_padded(line) && names() >= 3
}

/// The next command's table may follow with no line between, and has columns of its own.
fn end_below(page: &Page, header: usize) -> usize {
    let names = page.line(header).as_bytes();
    let starts: Vec<usize> =
        (2..names.len().min(MAX_WIDTH)).filter(|at| names[*at] != b' ' && names[at - 2..*at] == *b"  ").collect();
    // Only where cells start below their names does a row that runs across them stand out: those of `ps` often do.
    let mut is_flush = None;
    page.end_of(header + 1, |line| {
        let is_filled = |at: usize| line.as_bytes().get(at).is_some_and(|byte| *byte != b' ');
        let crosses = line.is_ascii() && starts.iter().any(|start| is_filled(start - 1));
        let ends = starts.iter().copied().skip(1).chain([line.len()]);
        let fits =
            !crosses && starts.iter().zip(ends).all(|(start, end)| is_filled(*start) || !(*start..end).any(is_filled));
        let is_foreign = crosses && is_flush == Some(true) || !fits && is_header(line);
        is_flush = Some(is_flush.unwrap_or(true) && fits);
        is_padded(line) && !is_foreign
    })
}

/// The `lines`, of which the first is the header, with a tab between their cells. They stay as they are unless all
/// agree on where each cell starts.
pub fn unpad(lines: &[&str]) -> Vec<String> {
    let Some(starts) = column_starts(lines) else { return lines.iter().map(|line| (*line).to_owned()).collect() };
    let unpadded = |line: &&str| {
        let mut offsets = line.char_indices().map(|(offset, _)| offset).enumerate();
        let mut cuts: Vec<usize> =
            starts.iter().map_while(|start| Some(offsets.find(|(column, _)| column == start)?.1)).collect();
        cuts.insert(0, 0);
        let mut cells: Vec<&str> = cuts.windows(2).map(|cell| line[cell[0]..cell[1]].trim_matches(' ')).collect();
        // The last cell has no padding after it, and ahead of it `ps` draws its tree.
        cells.push(&line[cuts[cuts.len() - 1]..]);
        cells.join("\t")
    };
    lines.iter().map(unpadded).collect()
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
/// `None` if some text has no name above it and could belong to either side.
fn column_starts(lines: &[&str]) -> Option<Vec<usize>> {
    let mut is_used = [false; MAX_WIDTH];
    let mark = |line: &str, is_used: &mut [bool]| line.chars().zip(is_used).for_each(|(c, it)| *it |= c != ' ');
    lines[1..].iter().for_each(|line| mark(line, &mut is_used));
    let has_value = is_used;
    mark(lines[0], &mut is_used);
    let header: Vec<char> = lines[0].chars().take(MAX_WIDTH).collect();
    let run = |start: usize| (start..MAX_WIDTH).take_while(|at| is_used[*at]);
    let is_named = |start: usize| run(start).any(|at| header.get(at).is_some_and(|c| *c != ' '));
    // The second word of `LAST SEEN`, past the end of every value.
    let goes_on = |start: usize| start > 1 && header[start - 2] != ' ' && !run(start).any(|at| has_value[at]);
    let starts: Vec<usize> = (0..header.len()).filter(|at| is_used[*at] && (*at == 0 || !is_used[at - 1])).collect();
    let is_set_off = |start: usize| start < 2 || !is_used[start - 2];
    let is_unclear =
        |pair: &[usize]| !is_named(pair[0]) && (is_set_off(pair[0]) || is_named(pair[1]) && !is_set_off(pair[1]));
    let is_clear = !starts.windows(2).any(is_unclear) && !lines.iter().any(|line| line.contains('\t'));
    is_clear.then(|| starts.into_iter().filter(|at| is_named(*at) && !goes_on(*at)).skip(1).collect())
}
