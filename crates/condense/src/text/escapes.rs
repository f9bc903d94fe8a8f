//! A terminal's escape sequences: where one ends, and text without them.

use std::borrow::Cow;

pub const ESCAPE: char = '\x1b';

pub enum Sequence<'a> {
    /// `ESC [ PARAMETER ACTION`: colour, cursor movement or erasing.
    Control { parameter: &'a str, action: u8 },
    /// `ESC ] TEXT`: a link's target or a window's title.
    Text,
    /// One that shows nothing, or is not understood.
    Other,
}

/// Reads the sequence after an escape character, and returns it with what follows it.
/// A sequence that is cut short swallows nothing.
pub fn split(rest: &str) -> (Sequence<'_>, &str) {
    match rest.as_bytes() {
        [b'[', tail @ ..] => {
            let length = tail.iter().take_while(|b| (0x20..0x40).contains(*b)).count();
            match tail.get(length).filter(|b| (0x40..0x7f).contains(*b)) {
                Some(action) => {
                    (Sequence::Control { parameter: &rest[1..=length], action: *action }, &rest[length + 2..])
                }
                None => (Sequence::Other, rest),
            }
        }
        [b']', tail @ ..] => {
            let after = match tail.iter().position(|b| matches!(b, 0x07 | 0x1b | b'\n')).map(|at| (at, &tail[at..])) {
                Some((at, [0x07, ..])) => &rest[at + 2..],
                Some((at, [0x1b, b'\\', ..])) => &rest[at + 3..],
                _ => rest,
            };
            (Sequence::Text, after)
        }
        [b'(' | b')', b'A' | b'B' | b'0', ..] => (Sequence::Other, &rest[2..]),
        [b'7' | b'8' | b'=' | b'>', ..] => (Sequence::Other, &rest[1..]),
        _ => (Sequence::Other, rest),
    }
}

/// The parts of `text` between its escape sequences, as slices of it.
pub fn visible(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let halves = text.split_once(ESCAPE);
        rest = halves.map(|(_, after)| split(after).1);
        Some(halves.map_or(text, |(before, _)| before))
    })
}

/// The text without its escape sequences. None of them is acted on, so every line stays where it is.
pub fn strip(text: &str) -> Cow<'_, str> {
    if text.contains(ESCAPE) { visible(text).collect::<String>().into() } else { text.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_go_and_their_text_stays() {
        assert_eq!(strip("\x1b[01;31m\x1b[KAPI\x1b[m\x1b(B_KEY=1"), "API_KEY=1");
        assert_eq!(strip("\x1b]8;;file:///a\x1b\\a.rs\x1b]8;;\x07:3"), "a.rs:3");
        assert_eq!(strip("cut \x1b[3"), "cut [3");
    }
}
