//! Settles colour, carriage returns and cursor movement into the lines that would stay on a screen.
//!
//! It is kinder than a terminal: a frame that is drawn over goes only if it looks like an earlier state of what
//! replaces it, or was erased on purpose and raises no alarm.

use memchr::{memchr_iter, memchr2};

use super::Line;
use super::scan::{has_alarm, words};

const ESCAPE: char = '\x1b';
const BACKSPACE: char = '\x08';
/// No screen is taller, so cursor movement and erasing cost a bounded time.
const SCREEN_ROWS: usize = 200;

#[derive(Default)]
struct Row {
    /// Frames that were drawn over but stay.
    earlier: Vec<String>,
    text: String,
    erased: Option<String>,
    number: u64,
}

#[derive(Default)]
pub struct Screen {
    rows: Vec<Row>,
    cursor: usize,
    at_margin: bool,
    /// The frame that the text now being written replaces.
    overwritten: Option<String>,
    number: u64,
    lost_words: bool,
}

/// Whether `text` needs no screen: its only controls are line endings.
pub fn is_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    memchr2(ESCAPE as u8, BACKSPACE as u8, bytes).is_none()
        && memchr_iter(b'\r', bytes).all(|at| bytes.get(at + 1) == Some(&b'\n'))
}

impl Screen {
    /// Plays text whose first line has the number `first`.
    pub fn play(mut text: &str, first: u64) -> Self {
        let mut screen = Self { number: first, ..Self::default() };
        screen.move_to(0);
        while let Some(at) = text.bytes().position(|b| matches!(b, b'\n' | b'\r' | 0x1b | 0x08)) {
            screen.write(&text[..at]);
            let (control, rest) = (text.as_bytes()[at], &text[at + 1..]);
            text = rest;
            match control {
                b'\n' => {
                    screen.number += 1;
                    screen.move_to(screen.cursor + 1);
                }
                b'\r' if rest.starts_with('\n') => screen.end_with_crlf(),
                b'\r' => screen.move_to(screen.cursor),
                0x08 => _ = screen.rows[screen.cursor].text.pop(),
                _ => text = screen.escape(rest),
            }
        }
        screen.write(text);
        screen.move_to(screen.cursor);
        for index in 0..screen.rows.len() {
            if let Some(frame) = screen.rows[index].erased.take() {
                screen.retire(index, frame, true);
            }
        }
        screen
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        let frames = self
            .rows
            .iter()
            .flat_map(|row| row.earlier.iter().chain([&row.text]).map(|text| Line::new(text, row.number)));
        let mut lines: Vec<_> = frames.collect();
        lines.pop_if(|last| last.text.is_empty());
        lines
    }

    /// Whether words went, such as those of a frame that its successor lacks.
    pub fn lost_words(&self) -> bool {
        self.lost_words
    }

    fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        let row = &mut self.rows[self.cursor];
        if std::mem::take(&mut self.at_margin) && !row.text.is_empty() {
            self.overwritten = Some(std::mem::take(&mut row.text));
        }
        row.text.push_str(text);
    }

    fn end_with_crlf(&mut self) {
        let text = &mut self.rows[self.cursor].text;
        if !text.ends_with('\r') {
            text.push('\r');
        }
    }

    /// Moves to the start of a row, which completes the frame at the cursor.
    fn move_to(&mut self, row: usize) {
        if let Some(frame) = self.overwritten.take() {
            let blanked = self.rows[self.cursor].text.trim().is_empty();
            self.retire(self.cursor, frame, blanked);
        }
        if let Some(frame) = self.rows.get_mut(self.cursor).and_then(|row| row.erased.take_if(|_| !row.text.is_empty()))
        {
            self.retire(self.cursor, frame, true);
        }
        self.cursor = row.clamp(self.rows.len().saturating_sub(SCREEN_ROWS), self.rows.len());
        if self.cursor == self.rows.len() {
            self.rows.push(Row { number: self.number, ..Row::default() });
        }
        self.at_margin = true;
    }

    fn retire(&mut self, index: usize, frame: String, on_purpose: bool) {
        let row = &mut self.rows[index];
        let is_progress = frame.contains(['%', '/']) || frame.trim().len() < 3;
        // Records with bare carriage returns between them are data, however alike.
        let is_record = !is_progress && !on_purpose && frame.contains([',', ';', '\t']) && !frame.contains(' ');
        if !is_record && words(&frame).take(64).all(|word| row.text.contains(word)) {
            self.lost_words |= !is_progress && !on_purpose && frame != row.text;
            return;
        }
        let superseded = on_purpose || !is_record && words(&frame).next() == words(&row.text).next();
        if superseded && !has_alarm(&frame) {
            self.lost_words = true;
        } else if row.earlier.last() != Some(&frame) {
            row.earlier.push(frame);
        }
    }

    fn erase(&mut self, index: usize) {
        if !self.rows[index].text.is_empty() {
            let frame = std::mem::take(&mut self.rows[index].text);
            if let Some(older) = self.rows[index].erased.replace(frame) {
                self.retire(index, older, true);
            }
        }
    }

    /// Acts on the sequence after an escape character, and returns what follows it.
    /// A sequence that is cut short swallows nothing.
    fn escape<'a>(&mut self, rest: &'a str) -> &'a str {
        match rest.as_bytes() {
            [b'[', tail @ ..] => {
                let length = tail.iter().take_while(|b| (0x20..0x40).contains(*b)).count();
                let Some(action) = tail.get(length).filter(|b| (0x40..0x7f).contains(*b)) else { return rest };
                self.control(&rest[1..=length], *action);
                &rest[length + 2..]
            }
            [b']', tail @ ..] => {
                // A link's target or a window's title is words, which only the log will have.
                self.lost_words = true;
                match tail.iter().position(|b| matches!(b, 0x07 | 0x1b | b'\n')).map(|at| (at, &tail[at..])) {
                    Some((at, [0x07, ..])) => &rest[at + 2..],
                    Some((at, [0x1b, b'\\', ..])) => &rest[at + 3..],
                    _ => rest,
                }
            }
            [b'(' | b')', b'A' | b'B' | b'0', ..] => &rest[2..],
            [b'7' | b'8' | b'=' | b'>', ..] => &rest[1..],
            _ => rest,
        }
    }

    fn control(&mut self, parameter: &str, action: u8) {
        let count = || parameter.parse::<usize>().unwrap_or(1).min(SCREEN_ROWS);
        match action {
            b'A' | b'F' => self.move_to(self.cursor.saturating_sub(count())),
            b'B' | b'E' => self.move_to(self.cursor + count()),
            b'G' if count() <= 1 => self.move_to(self.cursor),
            b'D' if count() >= self.rows[self.cursor].text.len() => self.move_to(self.cursor),
            b'C' | b'G' if !self.at_margin => self.write(" "),
            b'K' if self.at_margin && parameter != "1" || parameter == "2" => self.erase(self.cursor),
            b'J' if matches!(parameter, "" | "0") => {
                (self.cursor + usize::from(!self.at_margin)..self.rows.len()).for_each(|row| self.erase(row));
            }
            _ => {}
        }
    }
}
