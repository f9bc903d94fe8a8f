//! The padding of `kubectl describe` and of helm. `kubectl get` prints a plain table, which needs nothing of its own.

use crate::formats::table::narrow;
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
    // Every line at the margin is a field. That leaves out a config map's data, which is a file's content.
    let belongs = |line: &str| indent(line) > 0 || line.starts_with(char::is_uppercase) && line.contains(':');
    for (start, _) in page.open().filter(|(_, line)| line.starts_with("Name:  ")) {
        // Where the last field's value started, which is where its further values start too.
        let mut field: Option<(usize, usize)> = None;
        for (index, line) in page.open_in(start..page.end_of(start, belongs)) {
            let text = if let Some((margin, _)) = field.filter(|(_, column)| *column == indent(line)) {
                format!("{}  {}", &line[..margin], line.trim())
            } else if let Some((name, value)) = line.split_once(":  ").filter(|(name, _)| !name.trim().contains("  ")) {
                field = Some((indent(line), name.len() + ":  ".len() + indent(value)));
                format!("{name}: {}", value.trim())
            } else {
                field = None;
                format!("{}{}", &line[..indent(line)], narrow(line.trim()))
            };
            page.rewrite(index, text, Rank::Content);
        }
    }
}
