//! A file's name above rows of `line:column  severity  message  rule`.

use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::formats::table::narrow;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::fits;

pub const STYLISH: Recogniser = Recogniser {
    name: "eslint",
    reads: "eslint, next lint and stylelint",
    cues: &["  error  ", "  warning  ", "  Error: ", "  Warning: ", "  ✖  ", "  ⚠  "],
    programs: &[],
    read: |page| {
        diagnostic::read(page, read_file);
        // Behind `| tail`, the first rows have lost their file.
        for (index, line) in page.open().filter(|(_, line)| row(line).is_some()) {
            page.rewrite(index, narrow(line), Rank::Cause);
        }
    },
};

fn read_file<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let path =
        Some(page.line(start).trim_end()).filter(|path| row(page.line(start + 1)).is_some() && Place::is_path(path))?;
    let end = page.end_of(start + 1, |line| row(line).is_some());
    let diagnostic = |(position, level, text): (&str, Level, &str)| {
        Diagnostic::new(level, Place::new(path, format!(":{position}")), unpadded(text))
    };
    let diagnostics: Vec<_> = page.lines[start + 1..end].iter().filter_map(|line| row(line)).map(diagnostic).collect();
    (!diagnostics.is_empty()).then_some(Block { end, diagnostics, is_whole: true })
}

/// The severity, the message and the rule, less the padding between them. Spaces within the message stay.
fn unpadded(text: &str) -> String {
    let (severity, rest) = text.trim().split_once(' ').unwrap_or((text, ""));
    let joint = if rest.starts_with(' ') { "  " } else { " " };
    match rest.trim_start().rsplit_once("  ") {
        Some((message, rule)) => format!("{severity}{joint}{}  {rule}", message.trim_end()),
        None => format!("{severity}{joint}{}", rest.trim_start()),
    }
}

fn row(line: &str) -> Option<(&str, Level, &str)> {
    let (position, text) = line.trim_start().split_once("  ").filter(|(position, _)| fits(position, "#:#"))?;
    let level = match text.split_whitespace().next()? {
        "error" | "Error:" | "✖" => Level::Error,
        "warning" | "Warning:" | "⚠" => Level::Warning,
        _ => return None,
    };
    Some((position, level, text))
}
