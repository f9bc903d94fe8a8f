//! Tables and JSON of the tools that print them. They lose only their padding and indentation.

use crate::formats::{json, table};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;

pub const TABLE: Recogniser = Recogniser {
    name: "table",
    reads: "the tables of ps, df, lsof, docker, kubectl, gcloud and the like",
    cues: &["  "],
    programs: &[],
    read: read_tables,
};

pub const JSON: Recogniser = Recogniser {
    name: "json",
    reads: "the indented JSON of aws, az, gcloud, kubectl, docker, npm and the like",
    cues: &["\n{\n", "\n[\n"],
    programs: &[],
    read: read_json,
};

/// Their lines are rows even where grep has taken the header away.
const TABLE_PRINTERS: &[&str] = &["ps", "df", "gdf", "lsof", "netstat", "ss"];

fn read_tables(page: &Page) {
    if !page.command.shows_only_known_tools() {
        return;
    }
    let mut index = 0;
    while index < page.len() {
        let line = page.line(index);
        index =
            if page.is_open(index) && table::is_header(line) { table::unpad_below(page, index, 2) } else { index + 1 };
    }
    if page.command.sole_origin().is_some() && page.command.runs(TABLE_PRINTERS) {
        page.keep_all(page.find(table::is_padded), Rank::Row);
    }
}

/// Anyone else's layout may be what was asked for. It goes only where the client would cut the text, and is noted.
fn read_json(page: &Page) {
    let is_known = page.command.shows_tools_json();
    if !is_known && !page.is_over_limit {
        return;
    }
    let documents: Vec<_> = json::documents(page).into_iter().filter(|document| document.lines.len() > 2).collect();
    if let Some(first) = documents.first().filter(|_| !is_known) {
        page.note(first.lines.start, "JSON below has its indentation left out");
    }
    documents.iter().for_each(|document| document.say(page, !is_known));
}
