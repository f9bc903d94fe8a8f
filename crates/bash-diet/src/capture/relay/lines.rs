//! Keeps two streams from being spliced in the log, by letting only whole lines through.

use crate::call::Stream;

/// An unfinished line of this size goes on in parts, and the other stream waits for its end.
const LONG_LINE: usize = 1 << 20;

/// The other stream waits only up to this size, so that memory stays flat. The long line is then broken in two.
const MOST_WAITING: usize = 4 << 20;

#[derive(Default)]
pub struct WholeLines {
    waiting: [Vec<u8>; 2],
    /// The stream whose long line has gone on in part.
    unfinished: Option<Stream>,
}

impl WholeLines {
    pub fn push(&mut self, stream: Stream, bytes: &[u8], mut pass: impl FnMut(Stream, &[u8])) {
        self.waiting[stream as usize].extend_from_slice(bytes);
        let held_up = self.unfinished;
        // Without a newline among the new bytes there is none at all, and a long line need not be searched again.
        if bytes.contains(&b'\n') || self.waiting[stream as usize].len() >= LONG_LINE {
            self.release(stream, &mut pass);
        }
        if held_up == Some(stream) && self.unfinished.is_none() {
            self.release(if stream == Stream::Out { Stream::Err } else { Stream::Out }, &mut pass);
        }
    }

    /// What has not been passed on yet.
    pub fn waiting(&self, stream: Stream) -> &[u8] {
        &self.waiting[stream as usize]
    }

    /// Takes all that waits, the rest of an unfinished line first.
    pub fn take(&mut self) -> [(Stream, Vec<u8>); 2] {
        let order = if self.unfinished.take() == Some(Stream::Err) {
            [Stream::Err, Stream::Out]
        } else {
            [Stream::Out, Stream::Err]
        };
        order.map(|stream| (stream, std::mem::take(&mut self.waiting[stream as usize])))
    }

    fn release(&mut self, stream: Stream, pass: &mut impl FnMut(Stream, &[u8])) {
        let waiting = &mut self.waiting[stream as usize];
        if self.unfinished.is_some_and(|other| other != stream) && waiting.len() < MOST_WAITING {
            return;
        }
        let (end, unfinished) = match memchr::memrchr(b'\n', waiting) {
            Some(newline) => (newline + 1, None),
            None if waiting.len() >= LONG_LINE => (waiting.len(), Some(stream)),
            None => return,
        };
        pass(stream, &waiting[..end]);
        waiting.drain(..end);
        self.unfinished = unfinished;
    }
}
