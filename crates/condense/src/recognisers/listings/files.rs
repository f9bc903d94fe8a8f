//! Output that is one path a line, alone or with a size or a verb.

use crate::formats::paths::{self, Listed, Style, is_path};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{between, common_folder};

pub const PATHS: Recogniser = Recogniser {
    name: "paths",
    reads: "find, fd, grep -l, git ls-files and other tools' lists of paths",
    cues: &["/"],
    programs: &["find", "gfind", "fd", "fdfind"],
    read: read_paths,
};

pub const DISK_USAGE: Recogniser =
    Recogniser { name: "du", reads: "du", cues: &[], programs: &["du", "gdu"], read: read_disk_usage };

pub const FILE_MOVES: Recogniser = Recogniser {
    name: "file-moves",
    reads: "cp, mv, rm and ln with -v, and their g-prefixed forms",
    cues: &[],
    programs: MOVERS,
    read: read_moves,
};

const MOVERS: &[&str] = &["cp", "mv", "rm", "ln", "gcp", "gmv", "grm", "gln"];
const FULL: Style = Style { headings: true, braces: true };
/// Without a command that lists files, fewer paths in a row than this may be part of a message.
const MIN_RUN: usize = 6;

fn read_paths(page: &Page) {
    if !page.command.shows_only_known_tools() && !page.is_over_limit {
        return;
    }
    let is_finder = page.command.sole_origin().is_some_and(|program| PATHS.programs.contains(&&*program.name));
    let is_listed = |line: &str| {
        is_path(line)
            || is_finder
                && !line.is_empty()
                && !line.contains([':', '\t'])
                && (!line.contains(' ') || line.starts_with(['.', '/']))
    };
    let listed: Vec<Listed> =
        page.open().filter(|(_, line)| is_listed(line)).map(|(index, line)| Listed::bare(index, line)).collect();
    for run in listed.chunk_by(|a, b| a.index + 1 == b.index).filter(|run| is_finder || run.len() >= MIN_RUN) {
        paths::say_folders_once(page, run, FULL);
    }
}

fn read_disk_usage(page: &Page) {
    let sized = page.open().filter_map(|(index, line)| {
        let (size, path) = line.trim_start().split_once('\t')?;
        size.starts_with(|c: char| c.is_ascii_digit()).then(|| Listed::labelled(index, size, path))
    });
    paths::say_folders_once(page, &sized.collect::<Vec<_>>(), Style { headings: true, braces: false });
}

fn read_moves(page: &Page) {
    let is_verbose =
        page.command.named(MOVERS).any(|program| program.has_short('v') || program.has_option(&["--verbose"]));
    if !is_verbose {
        return;
    }
    let moves = page.open().filter_map(|(index, line)| {
        if let Some((verb, path)) = line
            .strip_suffix('\'')
            .and_then(|line| line.split_once(" '"))
            .filter(|(verb, _)| verb.starts_with("removed"))
        {
            return Some(Listed::labelled(index, verb, path));
        }
        let (verb, pair) = line.strip_prefix("renamed ").map_or(("", line), |pair| ("renamed ", pair));
        // GNU quotes the paths, BSD does not.
        let (from, to) = match between(pair, "'", "'") {
            Some(pair) => pair.split_once("' -> '")?,
            None => pair.split_once(" -> ").filter(|(from, to)| is_path(from) && is_path(to))?,
        };
        let (name, new_folder) = (&from[common_folder([from]).len()..], common_folder([to]));
        let target = if to[new_folder.len()..] == *name && !new_folder.is_empty() { new_folder } else { to };
        Some(Listed { index, before: verb.to_owned(), path: from, after: format!(" -> {target}") })
    });
    paths::say_folders_once(page, &moves.collect::<Vec<_>>(), Style { headings: false, braces: true });
}
