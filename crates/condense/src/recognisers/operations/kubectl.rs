//! The padding of `kubectl describe` and of helm. `kubectl get` prints a plain table, which needs nothing of its own.

use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::indent;

pub const DESCRIBE: Recogniser = Recogniser {
    name: "kubectl-describe",
    reads: "kubectl and oc describe",
    cues: &["\nAnnotations:  "],
    programs: &[],
    read: read_description,
};

pub const HELM: Recogniser = Recogniser {
    name: "helm",
    reads: "helm list, history and search",
    cues: &["\tREVISION\tUPDATED "],
    programs: &["helm"],
    read: read_helm,
};

/// Cells are padded with spaces, and then parted by tabs.
fn read_helm(page: &Page) {
    let is_header = |line: &str| line.contains(" \t") && !line.contains(char::is_lowercase);
    for (header, _) in page.open().filter(|(_, line)| is_header(line)) {
        for (index, line) in page.open_in(header..page.end_of(header, |line| line.contains('\t'))) {
            let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
            page.rewrite(index, cells.join("\t"), if index == header { Rank::Name } else { Rank::Row });
        }
    }
}

fn read_description(page: &Page) {
    let mut is_description = false;
    // Where the last field's value started, which is where its further values start too.
    let (mut field_margin, mut value_column) = (0, usize::MAX);
    for (index, line) in page.open() {
        // A config map's data is a file's content.
        is_description = line.starts_with("Name:  ") || is_description && line != "Data";
        if !is_description {
            continue;
        }
        let margin = if indent(line) == value_column { field_margin + 2 } else { indent(line) };
        if let Some((name, value)) = line.split_once(":  ").filter(|_| indent(line) != value_column) {
            (field_margin, value_column) = (margin, name.len() + 3 + indent(value));
        }
        let cells: Vec<&str> = line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect();
        if cells.len() > 1 && cells.iter().all(|cell| cell.bytes().all(|b| b == b'-')) {
            page.merge(index);
        } else if cells.len() > 1 || margin != indent(line) {
            let joint = if cells.first().is_some_and(|name| name.ends_with(':')) { " " } else { "  " };
            page.rewrite(index, " ".repeat(margin) + &cells.join(joint), Rank::Content);
        }
    }
}
