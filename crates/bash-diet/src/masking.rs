//! Masking in a call. Every other fault of ours gives the raw output; a fault here withholds it.

use std::io::{self, Read};

use condense::mask::Masker;

use crate::call::{Call, Way, shielded};
use crate::recording::{CHUNK, Stream};

const WITHHELD: &[u8] =
    b"\n[masking failed, so the rest is withheld; end the command with `# bash-diet:raw` to see it]\n";

pub struct Masking {
    /// One for each stream; None once it has panicked.
    maskers: [Option<Masker>; 2],
    has_said_so: bool,
}

impl Masking {
    /// None if the call's output passes unmasked.
    pub fn for_call(call: &Call) -> Option<Masking> {
        if call.wants_raw() || call.settings.as_ref().is_some_and(|settings| !settings.mask_secrets) {
            return None;
        }
        // The input of `filter` was printed in some other environment.
        let inherited = std::env::vars_os().filter(|_| call.way != Way::Filter);
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        let environment: Vec<_> = inherited.map(|(name, value)| (text(name), text(value))).collect();
        let masker = match shielded(|| Masker::for_command(&call.command, &environment)) {
            Some(masker) => Some(masker?),
            None => None,
        };
        Some(Masking { maskers: [masker.clone(), masker], has_said_so: false })
    }

    /// The lines that `bytes` complete.
    pub fn push(&mut self, stream: Stream, bytes: &[u8]) -> Vec<u8> {
        self.run(stream, |masker, out| masker.push(bytes, out))
    }

    /// The unfinished last line.
    pub fn finish(&mut self, stream: Stream) -> Vec<u8> {
        self.run(stream, Masker::finish)
    }

    fn run(&mut self, stream: Stream, step: impl FnOnce(&mut Masker, &mut Vec<u8>)) -> Vec<u8> {
        let (slot, mut out) = (&mut self.maskers[stream as usize], Vec::new());
        if slot.as_mut().and_then(|masker| shielded(|| step(masker, &mut out))).is_none() {
            *slot = None;
            let is_news = !std::mem::replace(&mut self.has_said_so, true);
            out = if is_news { WITHHELD.to_vec() } else { Vec::new() };
        }
        out
    }
}

/// `input`, masked if `call` needs that.
pub fn reader<'a>(call: Option<&Call>, input: impl Read + 'a) -> Box<dyn Read + 'a> {
    match call.and_then(Masking::for_call) {
        Some(masking) => Box::new(Masked { input: Some(input), masking, ready: io::Cursor::default() }),
        None => Box::new(input),
    }
}

struct Masked<R> {
    /// None once it has ended.
    input: Option<R>,
    masking: Masking,
    ready: io::Cursor<Vec<u8>>,
}

impl<R: Read> Read for Masked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            let Some(input) = self.input.as_mut().filter(|_| count == 0 && !buffer.is_empty()) else {
                return Ok(count);
            };
            let mut chunk = vec![0; CHUNK];
            self.ready = io::Cursor::new(match input.read(&mut chunk)? {
                0 => {
                    self.input = None;
                    self.masking.finish(Stream::Out)
                }
                count => self.masking.push(Stream::Out, &chunk[..count]),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn after_a_panic_nothing_more_passes() {
        let masker = Masker::for_command(&condense::Command::parse("env"), &[]);
        let mut masking = Masking { maskers: [masker, None], has_said_so: false };
        assert_eq!(masking.run(Stream::Out, |_, _| panic!()), WITHHELD);
        assert_eq!(masking.push(Stream::Out, b"A=1\n"), b"");
    }
}
