//! `tree`: indentation stands for its drawn branches.

use crate::page::{Group, Page};
use crate::recognisers::Recogniser;
use crate::text::scan::consists_of;

pub const TREE: Recogniser =
    Recogniser { name: "tree", reads: "tree", cues: &[" directories, ", "\n1 directory, "], programs: &["tree"], read };

const BRANCHES: &[&str] = &["├── ", "└── ", "|-- ", "`-- "];
const TRUNKS: &str = "│| \u{a0}";
/// Each level is drawn four characters wide.
const LEVEL_WIDTH: usize = 4;
/// Rows that are left out are counted by folders down to this depth.
const TALLY_DEPTH: usize = 4;

fn read(page: &Page) {
    let mut folders: Vec<&str> = Vec::new();
    for (index, line) in page.open() {
        let Some((depth, name)) = entry(line) else { continue };
        folders.truncate(depth);
        let folder = format!("./{}", folders.iter().take(TALLY_DEPTH).flat_map(|name| [name, "/"]).collect::<String>());
        page.row(
            index,
            format!("{}{name}", "  ".repeat(depth + 1)),
            Group { heading: None, tally: Some((folder.into(), 1)) },
        );
        folders.push(name.trim_end_matches('/'));
    }
}

fn entry(line: &str) -> Option<(usize, &str)> {
    let (column, (offset, _)) = line
        .char_indices()
        .enumerate()
        .step_by(LEVEL_WIDTH)
        .find(|(_, (offset, c))| !TRUNKS.contains(*c) || line[*offset..].starts_with("|-- "))?;
    let is_drawing = consists_of(&line[..offset], TRUNKS);
    let name = BRANCHES.iter().find_map(|branch| line[offset..].strip_prefix(branch)).filter(|_| is_drawing)?;
    Some((column / LEVEL_WIDTH, name))
}
