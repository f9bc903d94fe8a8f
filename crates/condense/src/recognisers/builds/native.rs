//! make, CMake, Ninja and the linker.

use rustc_hash::FxHashSet;

use crate::command::Program;
use crate::formats::chatter::{self, Chatter};
use crate::formats::diagnostic::Place;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any};

pub const MAKE: Recogniser = Recogniser {
    name: "make",
    reads: "make, cmake and ninja",
    cues: &[" -c ", "] Building ", "] Built target ", "\n-- Detecting ", "\n-- Looking for ", ": Leaving directory "],
    programs: &["make", "gmake", "cmake", "ninja"],
    read: read_make,
};

const CHATTER: Chatter = Chatter {
    noise: &[
        "make*: Leaving directory *",
        "gmake*: Leaving directory *",
        "make[#]: Nothing to be done for *",
        "-- Detecting * compiler ABI info",
        "-- Detecting * compile features",
        "-- Detecting * - done",
        "-- Check for working * - skipped",
        "-- Looking for * - found",
        "-- Performing Test * - Success",
        "-- Configuring done*",
        "-- Generating done*",
        "-- Up-to-date: *",
        "Consolidate compiler generated dependencies of target *",
        "Scanning dependencies of target *",
    ],
    steps: &[
        "[*#%] Building * object *",
        "[*#%] Linking *",
        "[#/#] Building * object *",
        "[#/#] Linking *",
        "make[#]: Entering directory *",
        "gmake[#]: Entering directory *",
    ],
    verdicts: &["[*#%] Built target *"],
    ..Chatter::NONE
};
const COMPILERS: &[&str] = &["cc", "c++", "gcc", "g++", "clang", "clang++", "gfortran", "nvcc"];

fn read_make(page: &Page) {
    let failed: Vec<&str> = page.lines.iter().filter_map(|line| failed_target(line)).take(50).collect();
    // A script may print commands as its result.
    let is_build = page.knows_tool(&["make*: *", "gmake*: *", "ninja: *", "[*#%] Buil*", "[#/#] *"]);
    let wants_commands = !is_build || page.command.named(MAKE.programs).any(asks_for_commands);
    let (mut first_command, mut commands) = (true, Vec::new());
    for (index, line) in page.open() {
        let is_answered = || page.line(index + 1).strip_prefix(line).is_some_and(|answer| answer.starts_with(" - "));
        if fits_any(line, &["-- Looking for *", "-- Performing Test *"]) && is_answered() {
            page.noise(index);
        } else if !wants_commands && is_compile_command(line) && !page.command.selects_lines() {
            // The first command shows the flags, and a failed one can be run again.
            let has_failed = line.split(' ').any(|word| failed.contains(&word));
            let stays = has_failed || std::mem::take(&mut first_command) && failed.is_empty();
            if stays { page.keep(index, Rank::Detail) } else { commands.push(index) }
        }
    }
    chatter::leave_out(page, &commands, "compile command");
    keep_folders(page);
    CHATTER.read(page);
}

/// A diagnostic's relative path starts from the folder that make has entered.
fn keep_folders(page: &Page) {
    const MAX_DEPTH: usize = 64;
    let mut entered: Vec<(usize, &str)> = Vec::new();
    // The ends of folders that were named, needed only if another diagnostic follows.
    let mut left = Vec::new();
    for (index, line) in page.open() {
        if let Some((_, folder)) = line.split_once(": Entering directory ").filter(|_| entered.len() < MAX_DEPTH) {
            entered.push((index, folder));
        } else if let Some((_, folder)) = line.split_once(": Leaving directory ") {
            let start = entered.iter().rposition(|(_, open)| *open == folder).map(|at| entered.remove(at).0);
            left.extend(start.filter(|start| !page.is_open(*start)).map(|_| index));
        } else if Place::split(line).is_some_and(|(place, _)| !place.path.starts_with('/')) {
            entered.iter().map(|(start, _)| *start).chain(left.drain(..)).for_each(|at| page.keep(at, Rank::Name));
        }
    }
}

fn asks_for_commands(program: &Program) -> bool {
    program.has_option(&["--dry-run", "--just-print", "--verbose", "V", "VERBOSE", "-t"])
        || program.has_short('n')
        || program.has_short('v')
}

/// The target in `make: *** [Makefile:3: a.o] Error 1`, in any language, or in Ninja's `FAILED: a.o`.
fn failed_target(line: &str) -> Option<&str> {
    let by_make = || line.split_once(": *** [")?.1.split_once(']')?.0.rsplit(' ').next();
    line.strip_prefix("FAILED: ").and_then(|targets| targets.split_whitespace().last()).or_else(by_make)
}

/// Also under a versioned or cross name, such as `gcc-12` or `aarch64-linux-gnu-g++`.
fn is_compile_command(line: &str) -> bool {
    let line = ["ccache ", "libtool: compile:  "].iter().find_map(|wrapper| line.strip_prefix(wrapper)).unwrap_or(line);
    let Some((program, arguments)) = line.split_once(' ') else { return false };
    let name = program.trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | '-'));
    COMPILERS.contains(&name.rsplit(['/', '-']).next().unwrap_or(name)) && arguments.split(' ').any(|word| word == "-c")
}

pub const LINKER: Recogniser = Recogniser {
    name: "linker",
    reads: "ld's undefined references",
    cues: &[": undefined reference to "],
    programs: &[],
    read: read_linker,
};

/// A symbol is said once for each place that uses it. An offset in a section is no place to go to.
fn read_linker(page: &Page) {
    let mut said = FxHashSet::default();
    for (index, line) in page.open() {
        let Some((user, symbol)) = line.split_once(": undefined reference to ") else {
            said.clear();
            continue;
        };
        let user = if fits(user, "*ld: *") { user.split_once("ld: ").map_or(user, |(_, user)| user) } else { user };
        let user = user.split_once(":(.").map_or(user, |(file, _)| file);
        match said.insert((user, symbol)) {
            true => page.shorten(index, format!("{user}: undefined reference to {symbol}"), Rank::Cause),
            false => page.noise(index),
        }
    }
}
