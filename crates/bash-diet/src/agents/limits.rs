//! How much of a command's output a client passes on to its model.

use condense::{Command, Unit};

#[derive(Clone, Copy)]
pub struct Limits {
    /// The most that arrives whole, for a success and for a failure.
    pub success: (usize, Unit),
    pub failure: (usize, Unit),
    /// Whether the client takes this status of this command for a failure.
    pub is_failure: fn(&Command, i32) -> bool,
    pub lines: Option<usize>,
    /// Whether the client repeats the command in the result, where it counts towards the limit.
    pub counts_command: bool,
    /// The size of the preview that replaces a longer success. A client with one never reads further into a failure
    /// than `success` either.
    pub preview: Option<u64>,
}

impl Limits {
    /// One limit, whatever the status.
    pub const fn bytes(size: usize) -> Limits {
        let (both, is_failure) = ((size, Unit::Bytes), |_: &Command, status| status != 0);
        Limits { success: both, failure: both, is_failure, lines: None, counts_command: false, preview: None }
    }

    /// The same for a client that measures JavaScript's strings.
    pub const fn utf16(size: usize) -> Limits {
        Limits { success: (size, Unit::Utf16), failure: (size, Unit::Utf16), ..Limits::bytes(size) }
    }

    /// How much of an output that begins with `head` would reach the model uncut.
    pub fn whole(&self, command: &Command, status: i32, head: &[u8]) -> (usize, Unit) {
        let (size, unit) = if (self.is_failure)(command, status) { self.failure } else { self.success };
        // After a command of more than half the limit, a result that fits would tell less than the client's own cut.
        let size = if self.counts_command { size - command.line().len().min(size / 2) } else { size };
        let last_line_end = self.lines.and_then(|lines| memchr::memchr_iter(b'\n', head).nth(lines - 2));
        (last_line_end.map_or(size, |end| end.min(size)), unit)
    }

    /// How many of the `chars` of such an output, which has `bytes` bytes, the model gets without us.
    pub fn delivered(&self, command: &Command, status: i32, head: &[u8], bytes: u64, chars: u64) -> u64 {
        let whole = self.whole(command, status, head).0 as u64;
        let preview = self.preview.filter(|_| bytes > whole && !(self.is_failure)(command, status));
        chars.min(preview.unwrap_or(whole))
    }

    /// Whether the model would never see the end of this output without us.
    pub fn loses_end(&self, command: &Command, status: i32, bytes: u64) -> bool {
        self.preview.is_some() && (self.is_failure)(command, status) && bytes > self.success.0 as u64
    }
}

/// A limit from the environment, if it is a number above zero.
pub fn from_env(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.trim().parse().ok().filter(|size| *size > 0)
}
