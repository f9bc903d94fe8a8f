//! Masks credentials in the output of commands that list them, and keeps their names.
//!
//! It works on whole lines, so the result does not depend on how the bytes arrive. A line with nothing to mask passes
//! byte for byte. This prevents accidents; it is no barrier to a command that means to print a secret.

mod azure;
mod document;
mod names;
mod objects;
mod patterns;
mod plan;
mod queries;
mod rows;
mod sources;
mod values;
mod variables;

use std::borrow::Cow;
use std::ops::Range;

use self::azure::AzureRows;
use self::document::Document;
use self::patterns::PrivateKeys;
use self::plan::Plan;
use self::rows::Rows;
pub use self::sources::{CUES, has_cue};
use self::values::Values;
use self::variables::Variables;
use crate::Command;

const MASK: &str = "[masked]";

/// A longer line is masked in parts, which keeps memory flat.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The parts of a line that must not be shown.
type Spans = Vec<Range<usize>>;

/// Masks one stream of one command.
#[derive(Clone)]
pub struct Masker {
    plan: Plan,
    variables: Variables,
    document: Document,
    rows: Rows,
    azure_rows: AzureRows,
    values: Values,
    private_keys: PrivateKeys,
    held: Vec<u8>,
    /// Whether the rest of this overlong line continues a masked value.
    is_dropping: bool,
}

impl Masker {
    /// `None` if the command lists no secrets or asks for raw output. `environment` is what the command inherits,
    /// where the caller knows it: only that tells where a value of several lines ends.
    pub fn for_command(command: &Command, environment: &[(String, String)]) -> Option<Self> {
        let plan = Plan::for_command(command)?;
        Some(Self {
            variables: Variables::new(environment),
            document: Document::default(),
            rows: Rows::default(),
            azure_rows: AzureRows::default(),
            values: Values::default(),
            private_keys: PrivateKeys::default(),
            plan,
            held: Vec::new(),
            is_dropping: false,
        })
    }

    /// Appends to `out` the lines that `bytes` complete.
    pub fn push(&mut self, mut bytes: &[u8], out: &mut Vec<u8>) {
        while !bytes.is_empty() {
            let window = &bytes[..bytes.len().min(MAX_LINE_BYTES - self.held.len())];
            // `env -0` ends its entries with NUL.
            let end = memchr::memchr2(b'\n', 0, window);
            if !self.is_dropping {
                self.held.extend_from_slice(&window[..end.unwrap_or(window.len())]);
            }
            bytes = &bytes[end.map_or(window.len(), |end| end + 1)..];
            if let Some(end) = end {
                self.finish(out);
                out.push(window[end]);
            } else if self.held.len() == MAX_LINE_BYTES {
                self.release_part(out);
            }
        }
    }

    /// Appends the unfinished last line.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        if !std::mem::take(&mut self.is_dropping) {
            let line = std::mem::take(&mut self.held);
            self.mask(&line, out);
        }
    }

    /// Cuts between two members of a JSON document if it can, else between words.
    fn release_part(&mut self, out: &mut Vec<u8>) {
        let later_half = &self.held[MAX_LINE_BYTES / 2..];
        let cut = memchr::memmem::rfind(later_half, b"\",\"").map(|at| at + 2).or(memchr::memrchr(b' ', later_half));
        let part: Vec<u8> = self.held.drain(..cut.map_or(MAX_LINE_BYTES, |cut| MAX_LINE_BYTES / 2 + cut)).collect();
        self.mask(&part, out);
        self.is_dropping = out.ends_with(MASK.as_bytes());
        if self.is_dropping {
            self.held.clear();
        }
    }

    fn mask(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        let text = String::from_utf8_lossy(bytes);
        let plain = without_colour(&text);
        let line = plain.trim_end_matches('\r');
        let mut spans = self.find(line);
        spans.retain(|span| !span.is_empty());
        if spans.is_empty() {
            return out.extend_from_slice(bytes);
        }
        spans.sort_by_key(|span| span.start);
        let mut shown_from = None;
        for span in spans {
            if shown_from.is_none_or(|from| span.start > from) {
                out.extend_from_slice(&plain.as_bytes()[shown_from.unwrap_or(0)..span.start]);
                out.extend_from_slice(MASK.as_bytes());
            }
            shown_from = shown_from.max(Some(span.end));
        }
        out.extend_from_slice(&plain.as_bytes()[shown_from.unwrap_or(0)..]);
    }

    fn find(&mut self, line: &str) -> Spans {
        let (plan, mut spans) = (&self.plan, Spans::new());
        let is_listed = plan.variables && self.variables.read(line, plan, &mut spans);
        // The line may be a file's, and the agent edits from those bytes.
        if plan.reads_files && !is_listed && !plan.documents && !plan.values {
            return spans;
        }
        let is_echoed = plan.echoes(line);
        let is_structured = plan.documents
            && !is_echoed
            && (plan.azure_rows && self.azure_rows.read(line, plan, &mut self.document, &mut spans)
                || self.rows.read(line, plan, &mut self.document, &mut spans)
                || self.document.read(line, plan, &mut spans));
        // A password may have an equals sign of its own.
        let has_a_name = is_structured || is_listed && plan.has_names;
        if plan.values && !has_a_name && !is_echoed {
            self.values.read(line, self.variables.is_printed_secret(line, plan), plan, &mut spans);
        }
        // Beside a document, only a line of a document's shape is searched further.
        if plan.reads_files && !is_listed && !is_structured && !line.trim_start().starts_with(['"', '[', '-']) {
            return spans;
        }
        if is_listed || plan.documents || plan.is_alone {
            patterns::settings(line, &mut spans);
        }
        patterns::tokens(line, &mut spans);
        patterns::url_passwords(line, &mut spans);
        self.private_keys.read(line, &mut spans);
        spans
    }
}

/// Whether [`Masker::for_command`] has a masker for it.
pub fn may_list_secrets(command: &Command) -> bool {
    Plan::for_command(command).is_some()
}

/// The place of `part` in `line`, of which it is a slice.
fn span_of(part: &str, line: &str) -> Range<usize> {
    let start = part.as_ptr() as usize - line.as_ptr() as usize;
    start..start + part.len()
}

/// `grep --color=always` puts escapes in the middle of a name.
fn without_colour(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once("\x1b[") else { return text.into() };
    let past_sequence = |part| str::trim_start_matches(part, |c: char| c.is_ascii_digit() || c == ';');
    let parts = rest.split("\x1b[").map(past_sequence).map(|part| part.strip_prefix(['m', 'K']).unwrap_or(part));
    [start].into_iter().chain(parts).collect::<String>().into()
}
