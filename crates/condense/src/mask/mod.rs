//! Masks credentials in a command's output, and keeps their names.
//!
//! There are two ways. By value (`known`): a secret of the call's environment is masked wherever it is printed. By form
//! (`variables`, `document`, `table`, `values`): a line that is part of a listing loses what its names and `patterns`
//! mark as secret. File reads, diffs and search hits stay `exact`, and so does every byte that is not masked.
//!
//! It works on whole lines, so the result does not depend on how the bytes arrive. This prevents accidents; it is no
//! barrier to a command that means to print a secret.

mod document;
mod exact;
mod extent;
mod known;
mod marks;
mod names;
mod patterns;
mod queries;
mod request;
mod sources;
mod table;
mod values;
mod variables;

use std::borrow::Cow;
use std::path::PathBuf;

use self::marks::{Marks, When, offset};
use self::queries::Part;
use self::request::Request;
use self::sources::Listing;
pub use self::sources::{CUES, has_cue};
use crate::command::Command;
use crate::text::escapes::{self, ESCAPE};

pub const MASK: &[u8] = b"[masked]";
/// A longer line is masked in parts, and no more than this waits for a later line. That keeps memory flat.
const MAX_HELD: usize = 1 << 20;

/// What the caller knows of the place where a command runs.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub variables: &'a [(String, String)],
    /// The content of a regular file of modest size, by a path that may be relative to the command's folder.
    pub read: &'a dyn Fn(PathBuf) -> Option<Vec<u8>>,
}

/// Masks one stream of one command.
#[derive(Clone, Default)]
pub struct Masker {
    request: Request,
    known: known::Known,
    exact: exact::Exact,
    variables: variables::Variables,
    document: document::Document,
    table: table::Table,
    values: values::Values,
    is_in_private_key: bool,
    /// Whether nothing is asked for, and no listing is under way.
    is_at_rest: bool,
    marks: Marks,
    /// From the start of a line on: lines that wait for a later one, and then the unfinished line.
    held: Vec<u8>,
    /// How much of that has been read, and how much passed on. A pause passes on more than has been read.
    read: usize,
    passed: usize,
    /// Whether the rest of this overlong line continues a masked value.
    is_dropping: bool,
}

/// Whether the command asks for something that lists secrets, so that its output must be masked as it comes.
pub fn may_list_secrets(command: &Command) -> bool {
    !command.wants_raw() && !Request::new(command).asks.is_empty()
}

impl Masker {
    /// `None` if all of the output must stay exact.
    pub fn new(command: &Command, surroundings: Surroundings) -> Option<Self> {
        let request = Request::new(command);
        let exact = exact::Exact::new(&request, surroundings).filter(|_| !command.wants_raw())?;
        Some(Self { known: known::Known::new(surroundings.variables), exact, request, ..Self::default() })
    }

    /// Appends to `out` what can be shown by now.
    pub fn push(&mut self, mut bytes: &[u8], out: &mut Vec<u8>) {
        while !bytes.is_empty() {
            if self.is_dropping {
                let Some(end) = memchr::memchr2(b'\n', 0, bytes) else { return };
                (bytes, self.is_dropping) = (&bytes[end..], false);
            }
            let window = bytes.split_off(..bytes.len().min(MAX_HELD + self.read - self.held.len())).unwrap_or_default();
            self.held.extend_from_slice(window);
            // `env -0` ends its entries with NUL.
            match memchr::memrchr2(b'\n', 0, window) {
                Some(end) => self.read_to(self.held.len() - window.len() + end + 1),
                None if self.held.len() - self.read == MAX_HELD => self.read_part(),
                None => continue,
            }
            if self.read >= MAX_HELD {
                self.marks.settle(|_| true, None);
            }
            let line_start = |at| memchr::memrchr2(b'\n', 0, &self.held[..at]).map_or(0, |end| end + 1);
            self.pass(self.marks.waiting.first().map_or(self.read, |(_, span)| line_start(span.start)), out);
        }
    }

    /// The output has gone quiet. Lets go of the lines that wait for a later one, and of an unfinished line such as a
    /// prompt, unless that may be a listing's or end in a part of a secret.
    pub fn pause(&mut self, out: &mut Vec<u8>) {
        let text = as_text(&self.held[self.read..]);
        let shown = if self.request.asks.is_empty() { text.len() - self.known.open_end(text.as_bytes()) } else { 0 };
        self.marks.pieces = vec![(text.as_ptr().addr(), self.read)];
        if shown > 0 && !self.exact.owns(&text) {
            self.known.read(&text, &mut self.marks);
        }
        self.marks.settle(|_| true, None);
        self.pass(self.read + shown, out);
    }

    /// Appends all the rest.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        self.read_to(self.held.len());
        self.pause(out);
    }

    /// Cuts an overlong line between two members of a JSON document if it can, else between words.
    fn read_part(&mut self) {
        let middle = self.held.len() - MAX_HELD / 2;
        let later_half = &self.held[middle..];
        let gap = memchr::memmem::rfind(later_half, b"\",\"").map(|at| at + 2).or(memchr::memrchr(b' ', later_half));
        self.read_to(middle + gap.unwrap_or(later_half.len() - self.known.open_end(later_half)));
        self.is_dropping = self.marks.sure.iter().any(|span| span.end == self.read && span.start < middle);
        self.held.truncate(if self.is_dropping { self.read } else { self.held.len() });
    }

    fn read_to(&mut self, end: usize) {
        let held = std::mem::take(&mut self.held);
        let text = as_text(&held[self.read..end]);
        let (has_escapes, may_hold_known) = (text.contains(ESCAPE), self.known.may_be_in(text.as_bytes()));
        let mut rest = &*text;
        while !rest.is_empty() {
            let raw = &rest[..memchr::memchr2(b'\n', 0, rest.as_bytes()).unwrap_or(rest.len())];
            rest = rest.get(raw.len() + 1..).unwrap_or_default();
            // `grep --color=always` puts escapes in the middle of a name or a value.
            let line = if has_escapes { escapes::strip(raw) } else { raw.into() };
            let (mut address, place) = (line.as_ptr().addr(), self.read + offset(raw, &text));
            self.marks.pieces.clear();
            self.marks.pieces.push((address, place));
            for piece in escapes::visible(raw).take(if line.len() < raw.len() { usize::MAX } else { 0 }) {
                self.marks.pieces.push((address, place + offset(piece, raw)));
                address += piece.len();
            }
            self.read_line(line.trim_end_matches('\r'), may_hold_known || line.len() < raw.len());
        }
        (self.held, self.read) = (held, end);
    }

    fn read_line(&mut self, line: &str, may_hold_known: bool) {
        let Self { marks, known, exact, request, variables, document, .. } = self;
        let (is_exact, asks_for_document) = (exact.owns(line), request.has(Listing::Objects, Part::Whole));
        // Nearly all output ends here.
        if self.is_at_rest && !may_hold_known && !extent::may_start_listing(line) {
            return;
        }
        let is_echoed = request.echoes(line);
        if may_hold_known && !is_exact && !exact.has_unknown_file {
            known.read(line, marks);
        }
        if is_exact && !asks_for_document || is_echoed && !line.contains('=') {
            return variables.end_run(marks);
        }
        let listed = if is_exact { None } else { variables.read(line, request, known, marks) };
        let row = asks_for_document.then(|| self.table.read(line, request, document)).flatten();
        row.iter().flatten().filter(|cell| !names::is_placeholder(cell)).for_each(|cell| marks.hide(cell));
        let has_keys = if row.is_some() { Some(true) } else { document.read(line, request, marks) };
        // A password may have an equals sign of its own.
        let is_variable = listed.is_some() && line.contains('=') && request.any(|ask| ask.part < Part::Values);
        if request.gives_values() && has_keys != Some(true) && !is_variable && !is_exact && !is_echoed {
            self.values.read(line, request, known, marks);
        }
        let when = if has_keys.is_some() || request.is_alone() { Some(When::Now) } else { listed };
        if let Some(when) = when {
            patterns::find(line).into_iter().for_each(|secret| marks.add(secret, when));
            known.read(if exact.has_unknown_file && when == When::Now { line } else { "" }, marks);
        }
        if when.is_some() || self.is_in_private_key {
            self.is_in_private_key = patterns::private_keys(line, self.is_in_private_key, marks);
        }
        let is_under_way = when.is_some() || self.is_in_private_key || document.extent != extent::Extent::Outside;
        self.is_at_rest = request.asks.is_empty() && !is_under_way;
    }

    /// Passes on the held output up to `end`, and forgets what is done with.
    fn pass(&mut self, end: usize, out: &mut Vec<u8>) {
        let (held, marks) = (&self.held, &mut self.marks);
        let mut spans: Vec<_> = marks.sure.extract_if(.., |span| span.start < end).collect();
        spans.retain(|span| span.end > self.passed && !self.exact.holds(held, span.clone()));
        spans.sort_by_key(|span| span.start);
        for (number, span) in spans.iter().enumerate() {
            // Secrets that touch or overlap make one mask.
            if number == 0 || span.start > self.passed {
                out.extend_from_slice(held.get(self.passed..span.start).unwrap_or_default());
                out.extend_from_slice(MASK);
            }
            self.passed = self.passed.max(span.end);
        }
        out.extend_from_slice(held.get(self.passed..end).unwrap_or_default());
        let done = end.min(self.read);
        (self.read, self.passed) = (self.read - done, self.passed.max(end) - done);
        self.held.drain(..done);
        let spans = marks.sure.iter_mut().chain(marks.waiting.iter_mut().map(|(_, span)| span));
        spans.for_each(|span| *span = span.start - done..span.end - done);
    }
}

/// With a question mark for each byte that is not UTF-8, so that every place stays the same.
fn as_text(bytes: &[u8]) -> Cow<'_, str> {
    let parts = || bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]);
    str::from_utf8(bytes).map_or_else(|_| parts().collect(), Cow::from)
}
