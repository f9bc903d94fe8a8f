//! The relay's view for a client that reads a pipe, where nothing that was sent can be taken back.
//!
//! A quick command gets one result. A slow one sends its unclaimed lines as they come, up to a head; the rest waits
//! in the log, whose path is announced.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use rustc_hash::FxBuildHasher;

use super::lines::WholeLines;
use super::outlet::Outlet;
use crate::call::{Call, Ending, Piece, Recording, SMALL, Stream, Streamed, finish};
use crate::sys::shielded;

const HEAD: u64 = 4_000;

/// How long a command may run before anything is sent. Until then the engine is free to choose from all lines.
const HOLD: Duration = Duration::from_millis(700);

/// How long output may be withheld without a word.
const LONG: Duration = Duration::from_secs(2);

/// How many distinct lines of stderr are remembered, to send them back there from a result.
const STDERR_LINES: usize = 100_000;

#[derive(Default)]
pub struct Streaming {
    started: Option<Instant>,
    /// How many bytes were sent of the line that begins at this offset of this stream.
    sent: HashMap<(Stream, u64), usize>,
    head_is_full: bool,
    /// For each stream, the offset of the line that was last seen unfinished.
    unfinished: [Option<u64>; 2],
    /// The size of the recording's head when the engine was last asked about it, and its answer by line number.
    unclaimed: (usize, HashMap<u64, String>),
    withheld: Withheld,
    stderr_lines: HashSet<u64>,
}

impl Streaming {
    pub fn start() -> Box<Streaming> {
        Box::new(Streaming { started: Some(Instant::now()), ..Streaming::default() })
    }

    /// Takes note of recorded output.
    pub fn note(&mut self, stream: Stream, bytes: &[u8]) {
        if stream == Stream::Err && self.stderr_lines.len() < STDERR_LINES {
            self.stderr_lines.extend(bytes.split(|byte| *byte == b'\n').filter_map(fingerprint));
        }
    }

    /// False if output is withheld and there is no place for a log.
    pub fn tick(
        &mut self,
        call: &Call,
        recording: &mut Recording,
        lines: Option<&WholeLines>,
        outlet: &mut Outlet,
    ) -> bool {
        if self.started.is_some_and(|started| started.elapsed() < HOLD) {
            return true;
        }
        let waiting = |stream| lines.map_or([].as_slice(), |lines| lines.waiting(stream));
        let total = recording.len() + (waiting(Stream::Out).len() + waiting(Stream::Err).len()) as u64;
        let is_small = total < SMALL as u64;
        if !self.head_is_full && self.sent_bytes() < total {
            if self.unclaimed.0 != recording.head().len() {
                let lines = shielded(|| condense::unclaimed_lines(&call.command, &call.options, recording.head()));
                self.unclaimed = (recording.head().len(), lines.into_iter().flatten().collect());
            }
            self.send_head(recording, waiting, is_small, outlet);
        }
        let withheld = total - self.sent_bytes();
        if is_small {
            self.withheld.wait(withheld);
            return true;
        }
        self.withheld.tell(withheld, self.head_is_full, recording, outlet)
    }

    /// Sends the rest of the result. False if the raw output is to be sent instead.
    pub fn finish(&mut self, call: &Call, recording: &mut Recording, status: i32, outlet: &mut Outlet) -> bool {
        let (mut lines, mut in_lines) = (Vec::new(), 0);
        if !self.sent.is_empty() {
            recording.replay_head(|piece| {
                if self.sent_from(piece.stream, piece.offset) > 0 {
                    self.offer(&piece, true, outlet);
                }
                if self.sent_from(piece.stream, piece.offset) == piece.bytes.len() {
                    lines.push(piece.line);
                    in_lines += piece.bytes.len();
                }
            });
        }
        let status_line = status_line(call, status);
        let other_bytes = (outlet.written() as usize).saturating_sub(in_lines) + status_line.len() + "]\n".len();
        let streamed = Streamed { lines, other_bytes, all_bytes: outlet.written() as usize + status_line.len() };
        let Some(result) = finish(call, Ending::Recorded(recording, status, Some(&streamed))) else {
            return false;
        };

        let mut lines: Vec<&str> = result.text.split_inclusive('\n').collect();
        let log_line = lines.pop_if(|_| result.names_log);
        // A line that the engine reworded, or that came after our memory was full, is best placed with the majority.
        let is_forgetful = self.stderr_lines.len() >= STDERR_LINES;
        let mostly_stderr = recording.len_of(Stream::Out) == 0
            || (is_forgetful && recording.len_of(Stream::Err) > recording.len_of(Stream::Out));
        let mut stream = if mostly_stderr { Stream::Err } else { Stream::Out };
        for line in lines {
            if let Some(print) = fingerprint(line.as_bytes()) {
                stream = if mostly_stderr || self.stderr_lines.contains(&print) { Stream::Err } else { Stream::Out };
            }
            outlet.write_lines(stream, line);
        }
        for line in [status_line.as_str()].into_iter().chain(log_line).filter(|line| !line.is_empty()) {
            outlet.write_lines(Stream::Out, line);
        }
        true
    }

    pub fn send_rest_raw(&self, recording: &Recording, outlet: &mut Outlet) {
        let mut begins_line = [true; 2];
        let _ = recording.replay(|piece| {
            let sent = self.sent_from(piece.stream, piece.offset);
            // A claimed line that was held back must not join a later one that has been begun.
            if std::mem::replace(&mut begins_line[piece.stream as usize], piece.bytes.ends_with(b"\n")) && sent == 0 {
                outlet.write_lines(piece.stream, "");
            }
            outlet.write(piece.stream, piece.bytes.get(sent..).unwrap_or_default());
        });
    }

    pub fn sent_from(&self, stream: Stream, offset: u64) -> usize {
        self.sent.get(&(stream, offset)).copied().unwrap_or(0)
    }

    fn sent_bytes(&self) -> u64 {
        self.sent.values().sum::<usize>() as u64
    }

    /// Sends the lines that are due. `waiting` gives the unfinished line that is not in the recording yet.
    fn send_head<'w>(
        &mut self,
        recording: &Recording,
        waiting: impl Fn(Stream) -> &'w [u8],
        is_small: bool,
        outlet: &mut Outlet,
    ) {
        let streams = [Stream::Out, Stream::Err];
        // Small output must stay byte for byte, so there a claimed line may be late but never out of order.
        let has_unfinished =
            !recording.head().ends_with(b"\n") || streams.iter().any(|stream| !waiting(*stream).is_empty());
        let all_up_to = match is_small {
            false => None,
            true if has_unfinished || self.withheld.is_long() => Some(u64::MAX),
            true => self.unclaimed.1.keys().copied().max(),
        };
        let mut offer = |piece: Piece| {
            // A line that stays unfinished from one tick to the next may be a prompt. Others are just cut by a read.
            let is_stalled = !piece.bytes.ends_with(b"\n")
                && recording.is_all_in_memory()
                && self.unfinished[piece.stream as usize].replace(piece.offset) == Some(piece.offset);
            self.offer(&piece, is_stalled || all_up_to.is_some_and(|last| piece.line <= last), outlet);
        };
        recording.replay_head(&mut offer);
        for stream in streams.into_iter().filter(|stream| !waiting(*stream).is_empty()) {
            offer(Piece { line: u64::MAX, stream, offset: recording.len_of(stream), bytes: waiting(stream) });
        }
    }

    /// Sends what is unsent of a line, if no recogniser claims it and the head has room. A begun line is finished.
    fn offer(&mut self, piece: &Piece, even_if_claimed: bool, outlet: &mut Outlet) {
        let sent = self.sent_from(piece.stream, piece.offset);
        let cleaned = self.unclaimed.1.get(&piece.line).filter(|_| piece.bytes.ends_with(b"\n"));
        let as_it_is = even_if_claimed || sent > 0;
        if self.head_is_full || sent >= piece.bytes.len() || !(as_it_is || cleaned.is_some()) {
            return;
        }
        let text = match cleaned.filter(|_| !as_it_is && piece.bytes.contains(&0x1b)) {
            Some(cleaned) => format!("{}\n", cleaned.trim_end_matches('\n')).into_bytes(),
            None => piece.bytes[sent..].to_vec(),
        };
        self.head_is_full = outlet.written() + text.len() as u64 > HEAD;
        if !self.head_is_full {
            outlet.write(piece.stream, &text);
            self.sent.insert((piece.stream, piece.offset), piece.bytes.len());
        }
    }
}

/// Keeps the client informed while output is held back.
#[derive(Default)]
pub struct Withheld {
    since: Option<Instant>,
    /// When we last spoke, and how much was withheld then.
    told: Option<(Instant, u64)>,
}

impl Withheld {
    /// Names the log once `bytes` have been withheld for long, or `at_once`; later, shows that more keeps coming.
    /// False if there is no place for a log.
    pub fn tell(&mut self, bytes: u64, at_once: bool, recording: &mut Recording, outlet: &mut Outlet) -> bool {
        self.wait(bytes);
        match self.told {
            None if at_once || self.is_long() => {
                let Some(log) = recording.keep_log() else { return false };
                outlet.notice(&format!("output continues in {}", log.display()));
            }
            Some((at, before)) if bytes != before && at.elapsed() >= LONG => outlet.sign_of_life(),
            _ => return true,
        }
        self.told = Some((Instant::now(), bytes));
        true
    }

    fn wait(&mut self, bytes: u64) {
        self.since = (bytes > 0).then(|| self.since.unwrap_or_else(Instant::now));
    }

    fn is_long(&self) -> bool {
        self.since.is_some_and(|since| since.elapsed() >= LONG)
    }
}

/// The line that names a failure's status to a model that is not told otherwise; else empty.
pub fn status_line(call: &Call, status: i32) -> String {
    if status == 0 || call.context.agent.shows_status { String::new() } else { format!("[exit status {status}]\n") }
}

/// Identifies a line whatever its colours and padding. None for a blank one.
fn fingerprint(line: &[u8]) -> Option<u64> {
    let words: String = condense::strip_escapes(&String::from_utf8_lossy(line)).split_ascii_whitespace().collect();
    (!words.is_empty()).then(|| FxBuildHasher.hash_one(words))
}
