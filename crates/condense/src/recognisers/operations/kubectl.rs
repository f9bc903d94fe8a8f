//! The padding of `kubectl describe` and of helm. `kubectl get` prints a plain table, which needs nothing of its own.

use std::ops::Range;

use crate::formats::table::unpad;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, indent};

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
    for (header, names) in page.open().filter(|(_, line)| is_header(line)) {
        let is_row = |line: &str| line.matches('\t').count() == names.matches('\t').count();
        for (index, line) in page.open_in(header..page.end_of(header, is_row)) {
            let cells: Vec<&str> = line.split('\t').map(str::trim).collect();
            page.rewrite(index, cells.join("\t"), if index == header { Rank::Name } else { Rank::Row });
        }
    }
}

fn read_description(page: &Page) {
    // Every line at the margin is a field. That leaves out a config map's data, which is a file's content.
    let belongs = |line: &str| indent(line) > 0 || line.starts_with(char::is_uppercase) && line.contains(':');
    for (start, _) in page.open().filter(|(_, line)| line.starts_with("Name:  ")) {
        // Where the last field's value started, which is where its further lines start too.
        let mut field: Option<(usize, usize)> = None;
        let end = page.end_of(start, belongs);
        for (index, line) in page.open_in(start..end) {
            let margin = indent(line);
            let text = if let Some((margin, column)) = field.filter(|(_, column)| *column <= margin) {
                format!("{:margin$}  {}", "", &line[column..])
            } else if matches!(line.trim(), "Command:" | "Args:") {
                // Spaces in a script are its own.
                page.keep_all(index..page.end_of(index + 1, |line| indent(line) > margin), Rank::Content);
                field = None;
                continue;
            } else if index + 1 < end && is_rule(page.line(index + 1)) {
                read_table(page, index..page.end_of(index, |line| indent(line) >= margin).clamp(index + 2, end));
                field = None;
                continue;
            } else if let Some((name, value)) = line.split_once(":  ").filter(|(name, _)| !name.trim().contains("  ")) {
                field = Some((margin, name.len() + ":  ".len() + indent(value)));
                format!("{name}: {}", value.trim_start())
            } else {
                field = None;
                line.to_owned()
            };
            page.rewrite(index, text, Rank::Content);
        }
    }
}

fn is_rule(line: &str) -> bool {
    line.contains("-  ") && consists_of(line, " -")
}

/// Conditions, events and rules: a header, dashes below each name, and rows that may have empty cells.
fn read_table(page: &Page, lines: Range<usize>) {
    let margin = indent(page.line(lines.start));
    page.merge(lines.start + 1);
    for (index, row) in lines.clone().zip(unpad(&page.lines[lines])) {
        page.rewrite(index, format!("{:margin$}{}", "", row.trim_end()), Rank::Content);
    }
}
