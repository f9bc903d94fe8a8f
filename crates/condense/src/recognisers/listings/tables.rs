//! Tables and JSON from any tool. They lose only their padding and indentation.

use crate::formats::{json, table};
use crate::page::{Group, Page};
use crate::recognisers::Recogniser;

pub const TABLE: Recogniser = Recogniser {
    name: "table",
    reads: "ps, df, lsof and any table under a header in capitals",
    cues: &["  "],
    programs: &[],
    read: read_tables,
};

pub const JSON: Recogniser =
    Recogniser { name: "json", reads: "indented JSON", cues: &["\n{\n", "\n[\n"], programs: &[], read: read_json };

/// Their rows are padded even where grep has taken the header away.
const TABLE_PRINTERS: &[&str] = &["ps", "df", "gdf", "lsof", "netstat", "ss"];

fn read_tables(page: &Page) {
    let mut index = 0;
    while index < page.len() {
        let line = page.line(index);
        index =
            if page.is_open(index) && table::is_header(line) { table::unpad_below(page, index, 2) } else { index + 1 };
    }
    let is_one_pipeline = page.command.sole_origin().is_some();
    if is_one_pipeline && page.command.runs(TABLE_PRINTERS) {
        for (index, line) in page.open().filter(|(_, line)| table::is_padded(line)) {
            page.row(index, table::narrow(line), Group::default());
        }
    }
}

fn read_json(page: &Page) {
    json::documents(page)
        .iter()
        .filter(|document| document.lines.len() > 2)
        .for_each(|document| document.say(page, false));
}
