//! The parts of the held output that must not be shown. Readers name them as slices of the line that they read.

use std::ops::Range;

/// When a part is masked. A line whose parts depend on a later line waits for it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Now,
    /// If another `NAME=value` follows, which makes this one part of a listing.
    IfRun,
    /// If its document turns out to hold secrets, as `kind: Secret` says of the `data` above it.
    IfSecret,
    /// The same, but also if the document never says.
    UnlessHarmless,
}

#[derive(Clone, Default)]
pub struct Marks {
    pub sure: Vec<Range<usize>>,
    pub waiting: Vec<(When, Range<usize>)>,
    /// For each piece of the line between two escapes: its address, and its place in the held output.
    pub pieces: Vec<(usize, usize)>,
}

impl Marks {
    pub fn hide(&mut self, part: &str) {
        self.add(part, When::Now);
    }

    pub fn add(&mut self, part: &str, when: When) {
        let place = |address: usize| {
            let (start, place) = self.pieces[self.pieces.partition_point(|(start, _)| *start <= address) - 1];
            place + (address - start)
        };
        let Some(last) = part.len().checked_sub(1) else { return };
        let span = place(part.as_ptr().addr())..place(part.as_ptr().addr() + last) + 1;
        if when == When::Now { self.sure.push(span) } else { self.waiting.push((when, span)) }
    }

    /// Ends the wait of some parts. `is_secret` is `None` if no line has said.
    pub fn settle(&mut self, which: fn(When) -> bool, is_secret: Option<bool>) {
        let settled = self.waiting.extract_if(.., |(when, _)| which(*when));
        let masked = settled.filter(|(when, _)| is_secret.unwrap_or(*when == When::UnlessHarmless));
        self.sure.extend(masked.map(|(_, span)| span));
    }
}

/// Where `part` starts in `text`, of which it is a slice.
pub fn offset(part: &str, text: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}
