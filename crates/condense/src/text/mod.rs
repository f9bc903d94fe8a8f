//! From bytes to the lines that recognisers read.

pub mod cues;
pub mod escapes;
pub mod pager;
pub mod scan;
pub mod strands;
pub mod terminal;

/// One line as a reader would see it.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without its line ending.
    pub text: &'a str,
    /// Its number in the log, from 1.
    pub number: u64,
    /// Whether it ended in CRLF, which is a fact in a diff.
    pub crlf: bool,
}

impl<'a> Line<'a> {
    fn new(text: &'a str, number: u64) -> Self {
        let bare = text.strip_suffix('\r');
        Self { text: bare.unwrap_or(text), number, crlf: bare.is_some() }
    }
}

/// Splits plain text whose first line has the number `first`.
pub fn lines(text: &str, first: u64) -> Vec<Line<'_>> {
    let mut lines = Vec::with_capacity(text.len() / 32);
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        lines.push(Line::new(&text[start..end], first + lines.len() as u64));
        start = end + 1;
    }
    if start < text.len() {
        lines.push(Line::new(&text[start..], first + lines.len() as u64));
    }
    lines
}
