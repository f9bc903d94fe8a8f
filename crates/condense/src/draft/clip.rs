//! Shortens one line that is too long to show whole.

use super::Entry;
use super::fold::error_offset;
use crate::text::scan::counted;

/// What the mark in place of a line's middle takes at most.
const MARK_BYTES: usize = 40;
/// A cut moves back this far to fall between two words, as half a word or number reads as another one.
const LONGEST_WORD: usize = 64;

impl Entry {
    /// Cuts a text longer than `bytes` down to that.
    pub(super) fn clip(&mut self, bytes: usize) {
        if self.text.len() > bytes.max(3 * MARK_BYTES) {
            let room = bytes.saturating_sub(MARK_BYTES);
            self.text = first_lines(&self.text, room).unwrap_or_else(|| ends(&self.text, room, self.first));
            self.is_clipped = true;
        }
    }
}

/// Of a regrouped paragraph, the lines that fit, if those are most of `room`.
fn first_lines(text: &str, room: usize) -> Option<String> {
    let end = text[..text.floor_char_boundary(room)].rfind('\n').filter(|end| *end > room / 2)?;
    Some(format!("{}\n [{} left out]", &text[..end], counted(text[end + 1..].lines().count(), "more line")))
}

/// The start and the end, and between them the words around an error that neither holds.
fn ends(text: &str, room: usize, number: u64) -> String {
    let tail = |bytes: usize| part(text, text.len() - bytes, text.len());
    let hidden = room * 2 / 3 - room / 4..text.len() - room / 3;
    match error_offset(text).filter(|at| hidden.contains(at) && room > 4 * MARK_BYTES) {
        Some(error) => {
            let (room, mark) = (room - MARK_BYTES, format!("[part of line {number} left out]"));
            let (start, from) = (part(text, 0, room / 4), error - room / 10);
            match from + room / 2 < text.len() - room / 4 {
                true => format!("{start} {mark} {} {mark} {}", part(text, from, from + room / 2), tail(room / 4)),
                false => format!("{start} {mark} {}", tail(room * 3 / 4)),
            }
        }
        None => format!("{} [middle of line {number} left out] {}", part(text, 0, room * 2 / 3), tail(room / 3)),
    }
}

/// The whole words between two offsets.
fn part(text: &str, from: usize, to: usize) -> &str {
    let from = text.ceil_char_boundary(from);
    let to = text.floor_char_boundary(to).max(from);
    let unless_far_shorter = |trimmed, part: &'_ str| part.len() - str::len(trimmed) <= LONGEST_WORD;
    let mut part = &text[from..to];
    if from > 0 && unless_far_shorter(part.trim_start_matches(char::is_alphanumeric), part) {
        part = part.trim_start_matches(char::is_alphanumeric);
    }
    if to < text.len() && unless_far_shorter(part.trim_end_matches(char::is_alphanumeric), part) {
        part = part.trim_end_matches(char::is_alphanumeric);
    }
    part
}
