//! The coverage table of istanbul and c8, which JavaScript runners share. Every file and figure stays.

use crate::page::{Page, Rank};
use crate::text::scan::{consists_of, fits, indent};

pub fn read(page: &Page) {
    for (index, line) in page.open() {
        if line.starts_with('-') && line.contains("-|-") && consists_of(line.trim_end(), "-|") {
            page.merge(index);
        } else if line.starts_with("File ") && line.contains("| % ") {
            page.rewrite(index, cells(line), Rank::Name);
        } else if let Some((name, figures)) = row(line) {
            // Neighbours with the same figures share a row.
            let is_alike = |next: &str| indent(next) == indent(line) && row(next).is_some_and(|row| row.1 == figures);
            let end = page.end_of(index + 1, is_alike);
            let others = page.lines[index + 1..end].iter().filter_map(|line| Some(row(line)?.0.trim_start()));
            let names: Vec<&str> = [name].into_iter().chain(others).collect();
            let rank = if name == "All files" { Rank::Name } else { Rank::Detail };
            page.rewrite(index, format!("{}|{}", names.join(", "), cells(figures)), rank);
            page.merge_all(index..end);
        }
    }
}

fn row(line: &str) -> Option<(&str, &str)> {
    let (name, figures) = line.split_once(" | ")?;
    let (shares, _uncovered) = figures.rsplit_once('|')?;
    let is_row = shares.split('|').all(|share| fits(share.trim(), "#")) && matches!(shares.split('|').count(), 2 | 4);
    is_row.then_some((name.trim_end(), figures))
}

fn cells(text: &str) -> String {
    text.split('|').map(str::trim).collect::<Vec<_>>().join("|").trim_end_matches('|').to_owned()
}
