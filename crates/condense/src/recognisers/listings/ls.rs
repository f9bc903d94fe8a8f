//! `ls`, short and long, in any language.

use std::rc::Rc;

use crate::formats::paths::is_path;
use crate::page::{Group, Page};
use crate::recognisers::Recogniser;
use crate::text::scan::is_number;

pub const LS: Recogniser =
    Recogniser { name: "ls", reads: "ls, ls -l, ls -R", cues: &["\n-rw", "\ndrwx"], programs: &["ls", "gls"], read };

/// Fewer rows than this do not pay for a note about their owner.
const MIN_ROWS_FOR_NOTE: usize = 5;

struct LongRow<'a> {
    index: usize,
    /// Mode, links, owner, group, size and the date's first two parts.
    fields: Vec<&'a str>,
    /// The name keeps its own spaces.
    rest: &'a str,
}

fn read(page: &Page) {
    let rows: Vec<LongRow> = page.open().filter_map(|(index, line)| long_row(index, line)).collect();
    // With `-o` or `-g` the fourth field is already the size.
    let share_owner = rows.len() >= MIN_ROWS_FOR_NOTE
        && rows.iter().all(|row| {
            row.fields[2..4] == rows[0].fields[2..4] && row.fields[4].starts_with(|c: char| c.is_ascii_digit())
        })
        && !page.command.named(&["ls", "gls"]).any(|ls| "ogG".chars().any(|letter| ls.has_short(letter)));
    let is_alone = page.command.sole_origin().is_some_and(|program| matches!(&*program.name, "ls" | "gls"));
    if share_owner {
        page.note(
            if is_alone { 0 } else { rows[0].index },
            format!("owner of all rows: {}", rows[0].fields[2..4].join(" ")),
        );
    }

    let mut rows = rows.into_iter().peekable();
    let mut folder: Option<Rc<str>> = None;
    let mut heading = None;
    for (index, line) in page.open() {
        let group = Group { heading: heading.clone(), tally: folder.clone().map(|folder| (folder, 1)) };
        if let Some(mut row) = rows.next_if(|row| row.index == index) {
            row.fields.drain(if share_owner { 2..4 } else { 0..0 });
            page.row(index, format!("{} {}", row.fields.join(" "), row.rest), group);
        } else if !is_alone || line.starts_with("ls: ") || line.starts_with("gls: ") {
            heading = None;
        } else if let Some(name) = line.strip_suffix(':').filter(|_| page.above(index).is_empty()) {
            folder = Some(format!("{}/", name.trim_end_matches('/')).into());
            heading = Some(line.into());
            // An empty folder has no row to carry its heading.
            if page.line(index + 1).is_empty() { page.row(index, line, Group::default()) } else { page.merge(index) }
        } else if line.is_empty() {
            page.merge(index);
        } else if heading.is_some() || !is_path(line.trim_end_matches('/')) {
            page.row(index, line, group);
        }
    }
}

fn long_row(index: usize, line: &str) -> Option<LongRow<'_>> {
    let mode = line.as_bytes().get(..10)?;
    if !b"-dlbcps".contains(&mode[0]) || !mode[1..].iter().all(|b| b"rwxsStT-".contains(b)) {
        return None;
    }
    let (mut fields, mut rest) = (Vec::new(), line);
    for _ in 0..7 {
        let (field, after) = rest.split_once(' ')?;
        fields.push(field);
        rest = after.trim_start();
    }
    is_number(fields[1]).then_some(LongRow { index, fields, rest })
}
