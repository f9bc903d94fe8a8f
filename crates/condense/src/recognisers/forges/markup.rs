//! What bots put in a comment for themselves or for a browser: hidden comments and picture buttons.

use crate::command::Program;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{contains_any, is_blank};

pub const PAGES: Recogniser = Recogniser {
    name: "forge-text",
    reads: "gh pr, issue and release view; glab mr and issue view",
    cues: &[],
    programs: &["gh", "glab"],
    read,
};

/// Each element as plain text and as Go's JSON spells it: its start, its end, and what it must hold.
const HIDDEN: &[(&str, &str, &str)] = &[
    ("<!--", "-->", ""),
    ("\\u003c!--", "--\\u003e", ""),
    ("<a href=", "</a>", "<picture>"),
    ("\\u003ca href=", "\\u003c/a\\u003e", "\\u003cpicture\\u003e"),
];
/// A word this long inside a hidden comment is a bot's encoded state.
const BLOB_BYTES: usize = 200;

fn read(page: &Page) {
    if !page.command.named(PAGES.programs).any(prints_prose) {
        return;
    }
    let is_alone = page.command.origins().all(|program| program.is_glue() || prints_prose(program));
    let (mut fence, mut in_comment) = (None, false);
    for (index, line) in page.open() {
        fence = match fence {
            Some(open) => Some(open).filter(|open| !line.trim_start().starts_with(open)),
            None => opening_fence(line),
        };
        let in_code = fence.is_some();
        let shorter = without_hidden(line).filter(|_| !in_code && page.may_leave_out());
        match shorter {
            Some(text) if is_blank(&text) => page.noise(index),
            Some(text) => page.shorten(index, text, Rank::Content),
            None if in_comment && line.len() > BLOB_BYTES && !line.contains(' ') && page.may_leave_out() => {
                page.noise(index)
            }
            // People's words are content, whatever tool's output they quote.
            None if is_alone && !is_blank(line) => page.keep(index, Rank::Content),
            None => {}
        }
        in_comment = !in_code && (in_comment || line.starts_with("<!--")) && !line.contains("-->");
    }
}

/// Three or more backticks or tildes. A block ends only at as many of the same.
fn opening_fence(line: &str) -> Option<&str> {
    let text = line.trim_start();
    let sign = text.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let rest = text.trim_start_matches(sign);
    Some(&text[..text.len() - rest.len()]).filter(|fence| fence.len() >= 3 && !rest.contains('`'))
}

fn prints_prose(program: &Program) -> bool {
    match program.subcommand_args() {
        _ if !PAGES.programs.contains(&&*program.name) => false,
        [kind, action, ..] if action == "view" => matches!(&**kind, "pr" | "issue" | "release" | "mr"),
        [api, args @ ..] => api == "api" && args.iter().any(|arg| arg.contains(".body")),
        [] => false,
    }
}

/// The text less its hidden elements, if it has any. Those in code, and those that point at lines, stay.
pub fn without_hidden(text: &str) -> Option<String> {
    let mut shorter = text.to_owned();
    for (start, end, inner) in HIDDEN {
        let (mut kept, mut rest, mut backticks, mut tildes) = (String::new(), shorter.as_str(), 0, 0);
        while let Some(at) = rest.find(start) {
            let Some(length) = rest[at..].find(end) else { break };
            let (before, element) = (&rest[..at], &rest[at..at + length + end.len()]);
            backticks += before.matches('`').count();
            tildes += before.matches("~~~").count();
            let is_indented = before.ends_with("    ") || before.ends_with('\t') || before.ends_with("\\t");
            let is_code = backticks % 2 == 1 || tildes % 2 == 1 || is_indented;
            let stays = is_code || !element.contains(inner) || inner.is_empty() && contains_any(element, &["#L"]);
            kept.extend([before, if stays { element } else { "" }]);
            rest = &rest[at + element.len()..];
        }
        shorter = kept + rest;
    }
    (shorter.len() < text.len()).then_some(shorter)
}
