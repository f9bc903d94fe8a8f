//! File reads, diffs and search hits, which the agent edits from. In a chain they share one stream with other output,
//! and this tells their lines from the rest.

use std::ops::Range;

use super::{Request, Surroundings};
use crate::command::{Printer, Prints};
use crate::text::scan::fits;

/// A secret of this length is no coincidence in a file.
const MIN_TELLING: usize = 12;

#[derive(Clone, Default)]
pub struct Exact {
    /// What the files that the command shows hold.
    text: Vec<u8>,
    has_diffs: bool,
    is_in_hunk: bool,
    has_hits: bool,
    /// Whether it shows a file that we could not read, so that any line may be that file's.
    pub has_unknown_file: bool,
}

impl Exact {
    /// `None` if nothing is asked for, and any line that could hold a secret may be a file's.
    pub fn new(request: &Request, surroundings: Surroundings) -> Option<Self> {
        let (mut exact, prints) = (Self::default(), || request.others.iter().map(Printer::prints));
        let only_shows =
            prints().any(|it| matches!(it, Prints::Files(_) | Prints::Diff)) && !prints().any(Prints::may_be_anything);
        if only_shows && request.asks.is_empty() {
            return None;
        }
        request.others.iter().for_each(|printer| exact.add(printer, surroundings));
        (!request.asks.is_empty() || !exact.has_unknown_file).then_some(exact)
    }

    fn add(&mut self, printer: &Printer, surroundings: Surroundings) {
        self.has_diffs |= matches!(printer.prints(), Prints::Diff);
        let Prints::Files(program) = printer.prints() else { return };
        // Patterns and scripts cannot be told from files here, but they do not open.
        let files = Vec::from_iter(program.operands(&[]).filter_map(|it| (surroundings.read)(printer.folder.join(it))));
        let is_search = program.is_grep() || program.name == "find";
        let is_elsewhere = |word: &String| word.contains(['*', '$']) || matches!(&**word, "ssh" | "exec");
        let walks = !program.name.ends_with("grep") || "rRH".chars().any(|letter| program.has_short(letter));
        let is_unknown = files.is_empty() || program.words.iter().any(is_elsewhere);
        self.has_hits |= is_search;
        self.has_unknown_file |= is_unknown && !(is_search && walks && !program.has_short('h'));
        self.text.extend(files.join(&b'\n'));
    }

    /// Whether the line has the form of a diff or a hit that the command prints.
    pub fn owns(&mut self, line: &str) -> bool {
        self.is_in_hunk =
            self.has_diffs && line.starts_with(['+', '-', '<', '>', '@']) || self.is_in_hunk && line.starts_with(' ');
        let (path, rest) = line.split_at(if self.has_hits { line.find([':', ' ', '=', '\t']).unwrap_or(0) } else { 0 });
        self.is_in_hunk || path.contains(['/', '.']) && (rest.starts_with(':') || fits(path, "*-#-*"))
    }

    /// Whether a file that the command shows has this secret of `output`, and if it is short, the start of its line.
    pub fn holds(&self, output: &[u8], secret: Range<usize>) -> bool {
        let has = |part: &[u8]| memchr::memmem::find(&self.text, part).is_some();
        let is_number = |byte: &&u8| byte.is_ascii_digit() || b" \t:-".contains(byte);
        let has_line = |line: &[u8]| has(&line[line.iter().take_while(is_number).count()..]);
        let line = || output[..secret.end].rsplit(|byte| *byte == b'\n').next();
        has(&output[secret.clone()]) && (secret.len() >= MIN_TELLING || line().is_some_and(has_line))
    }
}
