//! Diagnostics that start with their place, in any tool and language: `path:line:column: message`,
//! `path(line,column): message` and their like, with the code, notes and indented lines that follow them.

use super::c_family;
use crate::formats::diagnostic::frame::{Frame, is_underline};
use crate::formats::diagnostic::{self, Block, Diagnostic, Level, Place};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{WordList, counted, fits, fits_any, indent, is_blank};

pub const LOCATED: Recogniser = Recogniser {
    name: "diagnostics",
    reads: "gcc, clang, javac, swift, go, golangci-lint, tsc, dotnet, mypy, ruff, flake8, pylint, rubocop, \
            markdownlint and any tool that prints `path:line:column: message`",
    cues: &[
        "0: ",
        "1: ",
        "2: ",
        "3: ",
        "4: ",
        "5: ",
        "6: ",
        "7: ",
        "8: ",
        "9: ",
        "): ",
        " error ",
        " warning ",
        " MD0",
    ],
    programs: &[],
    read,
};

const ERRORS: WordList = WordList("error fatal e f");
const WARNINGS: WordList = WordList("warning warn note info hint style remark w c r");

pub(super) struct Head<'a> {
    pub place: Place<'a>,
    pub message: &'a str,
    /// Where the message states one.
    pub level: Option<Level>,
}

fn read(page: &Page) {
    // A search's hits look the same, and their order and text are what was asked for.
    if !page.command.pipelines().iter().any(|pipeline| pipeline.stages.first().is_some_and(|first| first.is_grep())) {
        let mut scope = c_family::Scope::default();
        diagnostic::read(page, |page, start| {
            let mut block = read_block(page, start)?;
            let found = &mut block.diagnostics[0];
            found.particular.extend(scope.of(page, start..block.end, found.place.path).map(|it| format!(" [{it}]")));
            Some(block)
        });
    }
}

fn read_block<'a>(page: &Page<'a>, start: usize) -> Option<Block<'a>> {
    let at = c_family::past_preamble(page, start);
    let Head { place, message, level } = head(page, at)?;
    let mut found = Diagnostic::new(level.unwrap_or(Level::Error), place, message);
    // MSBuild indents lines of its own that belong to no diagnostic.
    if let Some(message) = with_short_project(message, found.place.path) {
        return Some(Block::of(Diagnostic { message, ..found }, at + 1));
    }
    // markdownlint ends a message with what it measured or saw at that place.
    if let Some(at) = message.find(" [").filter(|_| fits(message, "*MD#/*]")) {
        found.particular = found.message.split_off(at);
    }
    found.details = c_family::origins(page, start..at, found.level);

    let (mut end, has_code) = read_body(page, at + 1, &mut found);
    let (mut is_whole, mut internal) = (at == start && !has_code, 0);
    loop {
        let at = c_family::past_preamble(page, end);
        let Some(next) = head(page, at).filter(|next| is_note(next) || c_family::follows_from(page, end..at, next))
        else {
            break;
        };
        let mut note = Diagnostic::new(found.level, next.place.clone(), next.message);
        let (after, has_code) = read_body(page, at + 1, &mut note);
        is_whole &= at == end && !has_code && !c_family::is_system(next.place.path);
        end = after;
        if c_family::is_filler(&next) {
            is_whole = false;
            internal += usize::from(!is_note(&next));
        } else {
            attach(note, &mut found);
        }
    }
    found
        .details
        .extend((internal > 0).then(|| format!("[{} inside the standard library]", counted(internal, "more error"))));
    Some(Block { end, diagnostics: vec![found], is_whole })
}

/// MSBuild ends a message with `[FOLDER/X.csproj]`, perhaps with a framework. The folder goes if `path` has it too.
fn with_short_project(message: &str, path: &str) -> Option<String> {
    let (text, project) =
        message.rsplit_once(" [").filter(|(_, project)| fits_any(project, &["*proj]", "*proj::*]"]))?;
    let folder = &project[..project.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
    Some(format!("{text} [{}", if path.starts_with(folder) { &project[folder.len()..] } else { project }))
}

fn head<'a>(page: &Page<'a>, index: usize) -> Option<Head<'a>> {
    let (place, rest) = Place::split(page.line(index)).filter(|_| page.is_open(index))?;
    let message = [": ", " - ", " "].iter().find_map(|joint| rest.strip_prefix(joint))?;
    let level = level(message);
    let names_linter = place.path.ends_with(".go") && fits(message, "* (*)");
    // A logger's `main.go:12: error reading config` has neither a column nor a label.
    let is_prose =
        !place.has_column() && message.split(' ').take(2).all(|word| word.bytes().all(|b| b.is_ascii_lowercase()));
    let is_sure = level.is_some() && !is_prose || rest.starts_with(':') && (place.has_column() || names_linter);
    // Zig's stack frames, whose order and repeats matter.
    let is_frame = message.starts_with("0x");
    (is_sure && !is_frame && !message.is_empty() && indent(message) == 0).then_some(Head { place, message, level })
}

fn level(message: &str) -> Option<Level> {
    let (word, rest) = message.split_at(message.find(|c: char| !c.is_ascii_alphabetic())?);
    // One letter counts in rubocop's `W: ` and pylint's `W0613: `.
    let is_label =
        if word.len() == 1 { fits(rest, ": *") || fits(rest, "#: *") } else { rest.starts_with([':', ' ', '[']) };
    let is_one_of = |labels: WordList| is_label && labels.has_in_any_case(word);
    if is_one_of(ERRORS) || message.contains(" [-Werror") || fits(message, "MD#/*") {
        Some(Level::Error)
    } else {
        (is_one_of(WARNINGS) || message.contains(" [-W")).then_some(Level::Warning)
    }
}

/// A note that ends with a rule's name is a finding of its own.
fn is_note(head: &Head) -> bool {
    head.message.starts_with("note: ") && !fits(head.message, "* [SC#]") && !fits(head.message, "*  [*]")
}

fn attach<'a>(note: Diagnostic<'a>, found: &mut Diagnostic<'a>) {
    let is_system = c_family::is_system(note.place.path);
    let message = if is_system { c_family::without_bindings(&note.message) } else { note.message };
    let line = if note.place == found.place { message } else { format!("{}: {message}", note.place) };
    if found.details.last() != Some(&line) {
        found.details.push(line);
    }
    let source = note.source.filter(|code| !is_system && found.level == Level::Error && found.source != Some(code));
    found.details.extend(source.map(|code| format!("| {code}")).into_iter().chain(note.details));
}

/// Reads what follows a head. Returns the index after it, and whether it quoted code.
fn read_body<'a>(page: &Page<'a>, start: usize, found: &mut Diagnostic<'a>) -> (usize, bool) {
    let code_end = read_code(page, start, found);
    let start = code_end.unwrap_or(start);
    let end = page.end_of(start, |line| indent(line) > 0 && !is_blank(line) && !c_family::is_preamble(line));
    let margin = page.lines[start..end].iter().map(|line| indent(line)).min().unwrap_or(0);
    found.details.extend(page.lines[start..end].iter().map(|line| line[margin..].to_owned()));

    // `tsc --pretty` puts a blank line first, and the line's number ahead of its code.
    let numbered = page.line(end + 1).strip_prefix(found.place.line()).filter(|code| code.starts_with(' '));
    match numbered.filter(|_| is_blank(page.line(end)) && is_underline(page.line(end + 2))) {
        Some(code) => {
            found.source = Some(code.trim_start());
            (end + 3, true)
        }
        None => (end, code_end.is_some()),
    }
}

fn read_code<'a>(page: &Page<'a>, start: usize, found: &mut Diagnostic<'a>) -> Option<usize> {
    if let Some(frame) = Frame::read(page, start) {
        let end = frame.end;
        frame.locate(found);
        Some(end)
    } else if page.is_open(start) && is_underline(page.line(start + 1)) && head(page, start).is_none() {
        found.source = Some(page.line(start).trim_start());
        Some(start + 2)
    } else {
        None
    }
}
