//! What the command writes to in place of the client's stdout and stderr.
//!
//! They mirror the client's: one pipe for one descriptor, two for two, and a terminal for a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, PipeReader};
use std::os::fd::{AsFd, OwnedFd};
use std::process::Command;
use std::time::Instant;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, OutputModes};

use super::output::Output;
use crate::capture::is_same_file;
use crate::recording::{CHUNK, Stream};

/// A pipe holds at most this much, so this many bytes cover all that was written before the shell ended.
const MOST_IN_A_PIPE: usize = 1 << 20;

pub struct Channels {
    /// Those that are still open.
    readers: Vec<(Stream, File)>,
    merged: bool,
    is_terminal: bool,
    /// Whether the client's terminal has modes that the command set on ours.
    mirrored: bool,
    buffer: Vec<u8>,
    bytes_read: usize,
}

impl Channels {
    pub fn attach(command: &mut Command) -> io::Result<Channels> {
        let merged = is_same_file(io::stdout(), io::stderr());
        let is_terminal = io::stdout().is_terminal();
        let (reader, writer) = if is_terminal { open_terminal()? } else { open_pipe()? };
        let mut readers = vec![(Stream::Out, reader)];
        if merged {
            command.stderr(writer.try_clone()?);
        } else {
            let (reader, writer) = open_pipe()?;
            readers.push((Stream::Err, reader));
            command.stderr(writer);
        }
        command.stdout(writer);
        Ok(Channels { readers, merged, is_terminal, mirrored: false, buffer: Vec::with_capacity(CHUNK), bytes_read: 0 })
    }

    pub fn are_merged(&self) -> bool {
        self.merged
    }

    pub fn are_open(&self) -> bool {
        !self.readers.is_empty()
    }

    pub fn close(&mut self, stream: Stream) {
        self.readers.retain(|(open, _)| *open != stream);
    }

    /// Waits for output, for `signals` or until `deadline`, and reads once from each channel that has something.
    /// Says whether `signals` is readable.
    pub fn read(&mut self, output: &mut Output, signals: Option<&PipeReader>, deadline: Option<Instant>) -> bool {
        let files = self.readers.iter().map(|(_, reader)| reader.as_fd()).chain(signals.map(AsFd::as_fd));
        let mut polled: Vec<PollFd> = files.map(|file| PollFd::from_borrowed_fd(file, PollFlags::IN)).collect();
        let timeout = deadline.and_then(|end| Timespec::try_from(end.saturating_duration_since(Instant::now())).ok());
        while rustix::event::poll(&mut polled, timeout.as_ref()) == Err(Errno::INTR) {}
        let mut ready = polled.iter().map(|file| !file.revents().is_empty()).collect::<Vec<_>>().into_iter();

        self.readers.retain(|(stream, reader)| {
            if ready.next() != Some(true) {
                return true;
            }
            self.buffer.clear();
            match rustix::io::read(reader, spare_capacity(&mut self.buffer)) {
                Ok(count @ 1..) => {
                    self.bytes_read += count;
                    output.accept(*stream, &self.buffer);
                    true
                }
                Err(Errno::INTR) => true,
                // A terminal reports its end as an error.
                _ => false,
            }
        });
        ready.next() == Some(true)
    }

    /// Reads to the end of the output or until `deadline`. However loaded the machine, what is already written is read.
    pub fn drain(&mut self, output: &mut Output, deadline: Instant) {
        let most = self.bytes_read + 2 * MOST_IN_A_PIPE;
        while self.are_open() {
            let before = (self.bytes_read, self.readers.len());
            self.read(output, None, Some(deadline));
            let is_quiet = before == (self.bytes_read, self.readers.len());
            if Instant::now() >= deadline && (is_quiet || self.bytes_read > most) {
                return;
            }
        }
    }

    /// Whether the command now reads single keys, as an editor or a pager does. Some set that mode through stdout,
    /// which is our terminal and not the one with the keyboard, so it is copied there, and later copied back.
    pub fn turned_interactive(&mut self) -> bool {
        let Some((Stream::Out, ours)) = self.readers.first().filter(|_| self.is_terminal) else { return false };
        let (Ok(ours), Ok(mut theirs)) = (termios::tcgetattr(ours), termios::tcgetattr(io::stdout())) else {
            return false;
        };
        let reads_keys = |modes: &termios::Termios| !modes.local_modes.contains(LocalModes::ICANON);
        if reads_keys(&ours) || self.mirrored {
            self.mirrored = reads_keys(&ours);
            (theirs.local_modes, theirs.input_modes) = (ours.local_modes, ours.input_modes);
            theirs.special_codes = ours.special_codes;
            let _ = termios::tcsetattr(io::stdout(), OptionalActions::Now, &theirs);
        }
        reads_keys(&theirs)
    }
}

fn open_pipe() -> io::Result<(File, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    #[cfg(target_os = "linux")]
    widen(&writer);
    Ok((OwnedFd::from(reader).into(), writer.into()))
}

/// Node drops what its stdout has not taken by `process.exit`. So the pipe takes as much as the client's socket would,
/// or in place of a file as much as a pipe can.
#[cfg(target_os = "linux")]
fn widen(pipe: &io::PipeWriter) {
    use rustix::fs::FileType;
    use std::os::fd::AsRawFd;

    let size = match rustix::fs::fstat(io::stdout()).map(|client| FileType::from_raw_mode(client.st_mode)) {
        Ok(FileType::RegularFile) => MOST_IN_A_PIPE,
        Ok(FileType::Socket) => MOST_IN_A_PIPE / 4,
        _ => return,
    };
    // SAFETY: this request takes a number, and no pointer.
    unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETPIPE_SZ, size as libc::c_int) };
}

/// A terminal like the client's, but one that leaves newlines as they are: the client's own translates them.
fn open_terminal() -> io::Result<(File, OwnedFd)> {
    let reader = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&reader, rustix::io::FdFlags::CLOEXEC)?;
    pty::grantpt(&reader)?;
    pty::unlockpt(&reader)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let writer = rustix::fs::open(pty::ptsname(&reader, Vec::new())?, flags, Mode::empty())?;
    let mut modes = termios::tcgetattr(io::stdout())?;
    modes.output_modes.remove(OutputModes::OPOST);
    termios::tcsetattr(&writer, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&writer, termios::tcgetwinsize(io::stdout())?)?;
    Ok((reader.into(), writer))
}
