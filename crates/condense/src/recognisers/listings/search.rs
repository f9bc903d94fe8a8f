//! Hits of grep and its kin. A file's path is said once above its hits, whose numbers and text stay exact.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::command::Program;
use crate::formats::paths::is_path;
use crate::page::{Group, Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{common_folder, starts_with_any};

pub const SEARCH: Recogniser = Recogniser {
    name: "search",
    reads: "grep, egrep, rg, ag, git grep, ast-grep",
    cues: &[],
    programs: &[
        "grep", "egrep", "fgrep", "ggrep", "ugrep", "zgrep", "rg", "ag", "git", "yadm", "ast-grep", "sg", "find",
    ],
    read,
};

/// A folder that all hits share is said once if that saves this much.
const MIN_SAVED_BY_FOLDER: usize = 80;
const VALUED: &[&str] =
    &["-A", "-B", "-C", "-m", "-g", "-t", "-T", "--glob", "--type", "--include", "--exclude", "--exclude-dir"];

struct Hit<'a> {
    index: usize,
    path: &'a str,
    /// From the separator after the path on: `:12:text`, `-13-context` or `:text`.
    rest: &'a str,
}

fn read(page: &Page) {
    let mut stages = page.command.visible().flat_map(|pipeline| pipeline.stages.iter().enumerate());
    if !stages.any(|(stage, program)| searches_files(program, stage)) {
        return;
    }
    // A line of a single file, or of a script that ran before the search, can start like a path too.
    let has_no_paths = page.command.sole_origin().is_some_and(searches_one_file);
    let needs_number = !page.command.shows_only_known_tools() && page.command.sole_origin().is_none();
    let hit_path =
        |line| hit_path(line).filter(|path| !has_no_paths && (!needs_number || is_numbered(&line[path.len()..])));
    let paths: FxHashSet<&str> = page.open().filter_map(|(_, line)| hit_path(line)).collect();
    let is_alone = page.command.sole_origin().is_some_and(|program| program.is_grep() || searches_files(program, 0));
    let mut hits: Vec<Hit> = Vec::new();
    for (index, line) in page.open() {
        if let Some(path) = context_path(line, &paths).or_else(|| hit_path(line)) {
            hits.push(Hit { index, path, rest: &line[path.len()..] });
        } else if line == "--" && hits.last().is_some_and(|hit| hit.index + 1 == index && is_numbered(hit.rest)) {
            // The numbers show the break.
            page.merge(index);
        } else if is_alone && !is_path(line) && !starts_with_any(line, &["grep: ", "rg: "]) {
            // The lines of a single file, from which the agent may edit.
            page.keep(index, Rank::Row);
        }
    }
    hits.chunk_by(|a, b| b.index - a.index == 1 || b.index - a.index == 2 && !page.is_open(a.index + 1))
        .for_each(|run| say(page, run));
}

fn searches_files(program: &Program, stage: usize) -> bool {
    let is_fed_paths = program.words.first().is_some_and(|first| first == "xargs");
    match &*program.name {
        "ast-grep" | "sg" => true,
        "find" => program.args.iter().any(|arg| arg == "grep" || arg == "rg"),
        _ => program.is_grep() && (stage == 0 || is_fed_paths || program.operands(VALUED).count() > 1),
    }
}

/// grep names no file when it is given just one.
fn searches_one_file(program: &Program) -> bool {
    let is_told_to =
        "rRHe".chars().any(|letter| program.has_short(letter)) || program.args.iter().any(|arg| arg.starts_with("--"));
    let is_one_file = |operand: &str| !operand.contains(['*', '?', '$', '{', '[', '`']);
    let operands: Vec<&str> = program.operands(VALUED).collect();
    program.words.first().is_some_and(|first| first.ends_with("grep"))
        && !is_told_to
        && matches!(operands[..], [_, file] if is_one_file(file))
}

/// The path that starts `path:12:text` or `path:text`.
fn hit_path(line: &str) -> Option<&str> {
    let drive = if line.get(1..3).is_some_and(|text| text == ":/" || text == ":\\") { 2 } else { 0 };
    let path = &line[..drive + line[drive..].find(':')?];
    let rest = &line[path.len()..];
    let is_file = path.contains(['/', '.']) && !path.contains(['\t', '"', '(']) && path.contains(char::is_alphabetic);
    let is_spaced = path.contains(' ')
        && !(is_numbered(rest)
            && path.split(' ').next().is_some_and(|word| word.contains('/') && word.contains(char::is_alphabetic)));
    let is_context = path
        .split_once('-')
        .is_some_and(|(number, rest)| number.bytes().all(|b| b.is_ascii_digit()) && !rest.contains('.'));
    (is_file && !is_spaced && !is_context && !rest.starts_with("://")).then_some(path)
}

/// The path that starts `path-13-text`. Paths hold dashes too, so it must be one that has a hit.
fn context_path<'a>(line: &'a str, paths: &FxHashSet<&str>) -> Option<&'a str> {
    let dashes = line[..line.floor_char_boundary(400)].match_indices('-');
    dashes
        .map(|(dash, _)| line.split_at(dash))
        .find(|(path, rest)| is_numbered(rest) && paths.contains(path))
        .map(|(path, _)| path)
}

fn is_numbered(rest: &str) -> bool {
    let digits = rest.bytes().skip(1).take_while(u8::is_ascii_digit).count();
    digits > 0 && matches!(rest.as_bytes().get(digits + 1), Some(b':' | b'-'))
}

fn say(page: &Page, run: &[Hit]) {
    let files = || run.chunk_by(|a, b| a.path == b.path);
    let folder = common_folder(run.iter().map(|hit| hit.path));
    let folder = if folder.len() * (files().count() - 1) >= MIN_SAVED_BY_FOLDER { folder } else { "" };
    let scope = if folder.is_empty() { String::new() } else { format!("[in {folder}]\n") };
    for hits in files() {
        let (path, name): (Rc<str>, &str) = (hits[0].path.into(), &hits[0].path[folder.len()..]);
        let heading = if hits.len() == 1 { scope.clone() } else { format!("{scope}{name}") };
        let group = Group { heading: Some(heading.into()), tally: Some((path, 1)) };
        for hit in hits {
            match hits.len() {
                1 => page.row(hit.index, format!("{name}{}", hit.rest), group.clone()),
                _ => page.row(hit.index, &hit.rest[usize::from(is_numbered(hit.rest))..], group.clone()),
            }
        }
    }
}
