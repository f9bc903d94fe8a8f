//! The relay's view for `run --head-lines` and `--tail-lines`: a fixed window, with no recognisers.

use super::outlet::Outlet;
use super::streaming::{Withheld, status_line};
use crate::call::{Call, Ending, Recording, Stream, finish};

pub struct Window {
    head: u64,
    tail: u64,
    /// Lines begun so far.
    lines: u64,
    open_line: Option<Stream>,
    /// The newest lines past the head, at most `tail` of them.
    last: std::collections::VecDeque<(Stream, Vec<u8>)>,
    withheld: Withheld,
}

impl Window {
    pub fn new(head: u64, tail: u64) -> Window {
        Window { head, tail, lines: 0, open_line: None, last: Default::default(), withheld: Withheld::default() }
    }

    pub(super) fn take(&mut self, stream: Stream, bytes: &[u8], outlet: &mut Outlet) {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            let continues = self.open_line == Some(stream);
            self.lines += u64::from(!continues);
            self.open_line = (!piece.ends_with(b"\n")).then_some(stream);
            if self.lines <= self.head {
                outlet.write(stream, piece);
            } else if let Some((_, line)) = self.last.back_mut().filter(|_| continues) {
                line.extend_from_slice(piece);
            } else {
                self.last.push_back((stream, piece.to_vec()));
                if self.last.len() as u64 > self.tail {
                    self.last.pop_front();
                }
            }
        }
    }

    /// False if lines are withheld and there is no place for a log.
    pub(super) fn tick(&mut self, recording: &mut Recording, outlet: &mut Outlet) -> bool {
        self.withheld.tell(self.lines.saturating_sub(self.head), self.left_out() > 0, recording, outlet)
    }

    /// Sends the gap and the tail. False if the raw output is to be sent instead.
    pub(super) fn finish(&self, call: &Call, recording: &mut Recording, status: i32, outlet: &mut Outlet) -> bool {
        let left_out = self.left_out();
        let Some(log) = (left_out > 0).then(|| recording.keep_log()).flatten() else { return false };
        let (first, last) = (self.head + 1, self.head + left_out);
        outlet.write_lines(Stream::Out, &format!("[{left_out} lines left out: {first}-{last}]\n"));
        self.last.iter().for_each(|(stream, line)| outlet.write(*stream, line));
        outlet.write_lines(Stream::Out, &(status_line(call, status) + &condense::log_line(log.display())));
        finish(call, Ending::Windowed(recording, status, outlet.written(), first..=last));
        true
    }

    pub(super) fn send_rest_raw(&self, recording: &Recording, outlet: &mut Outlet) {
        let _ = recording.replay(|piece| {
            if piece.line > self.head {
                outlet.write(piece.stream, piece.bytes);
            }
        });
    }

    fn left_out(&self) -> u64 {
        self.lines.saturating_sub(self.head).saturating_sub(self.tail)
    }
}
