//! The relay: runs the command as our child, in our process group, and stands between its output and the client.
//!
//! This file owns the processes and descriptors. All bytes go to [`Output::accept`].

mod channels;
mod client;
mod keeper;
mod lines;
mod output;
mod processes;
mod streaming;
mod window;

use std::ffi::OsString;
use std::io::{self, PipeReader, Read};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use self::channels::Channels;
use self::keeper::Keeper;
use self::output::Output;
pub use self::processes::ancestors;
pub use self::window::Window;
use super::signals;
use crate::call::Call;
use crate::masking::Masking;
use crate::runtime::ExitCode;

/// Holds the relay's process id, by which its child knows not to start another.
const RELAY_VARIABLE: &str = "BASH_DIET_RELAY";

/// Brings the shell's line from the preamble. Among our arguments, the command's own `pkill -f` would match it.
pub const LINE_VARIABLE: &str = "BASH_DIET_LINE";

/// How often held output is looked at.
const TICK: Duration = Duration::from_millis(250);

/// How long after the shell's exit a process substitution or the like may take to finish writing.
const DRAIN: Duration = Duration::from_millis(50);

/// How long a command may take to end after a signal, before what we hold is flushed without its end.
const GRACE: Duration = Duration::from_millis(100);

/// Runs `words`, and ends as it does. Without a `call`, or if that stays raw, the program simply takes our place.
pub fn run(words: &[OsString], call: Option<Call>, window: Option<Window>) -> ExitCode {
    let Some(call) = call else { return become_program(words) };
    let masking = Masking::for_call(&call);
    if call.stays_raw() && masking.is_none() {
        crate::ledger::record_raw(&call, None);
        return become_program(words);
    }
    match Relay::start(words) {
        Ok((relay, keeper)) => see_through(relay, keeper, &call, window, masking),
        // Without us the secrets would pass unmasked.
        Err(error) if masking.is_some() => cannot_start(words, &error),
        Err(_) => become_program(words),
    }
}

/// The same for a call that will not stay raw. Its line is parsed, and its rules are read, while the shell starts.
pub fn run_at_once(words: &[OsString], call: impl FnOnce() -> Call) -> ExitCode {
    let (started, call) = (Relay::start(words), call());
    match started {
        Ok((relay, keeper)) => see_through(relay, keeper, &call, None, Masking::for_call(&call)),
        Err(_) => run(words, Some(call), None),
    }
}

fn see_through(
    mut relay: Relay,
    mut keeper: Keeper,
    call: &Call,
    window: Option<Window>,
    masking: Option<Masking>,
) -> ExitCode {
    let mut output = Output::new(call, relay.channels.are_merged(), window, masking);
    let status = relay.follow(&mut output, &mut keeper);
    keeper.dismiss();
    relay.channels.drain(&mut output, Instant::now() + DRAIN);
    output.finish(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1));
    if relay.channels.are_open() {
        relay.leave_reader_behind(output);
    } else {
        drop(output);
    }
    keeper.reap();
    if let Some(signal) = status.signal() {
        signals::die_of(signal);
    }
    ExitCode(status.code().unwrap_or(1) as u8)
}

/// Replaces this process by the program. It returns only if that cannot start, with the status that a shell gives.
pub fn become_program(words: &[OsString]) -> ExitCode {
    // The program keeps our process id, so to its preamble our parent stands where a relay would.
    cannot_start(words, &command(words, std::os::unix::process::parent_id()).exec())
}

fn cannot_start(words: &[OsString], error: &io::Error) -> ExitCode {
    eprintln!("bash-diet: {}: {error}", words[0].display());
    ExitCode(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}

/// Whether one of our ancestors is a relay already. A variable inherited from one that has ended does not count.
pub fn is_inside_a_relay() -> bool {
    let relay = std::env::var(RELAY_VARIABLE).ok().and_then(|id| id.parse().ok());
    relay.is_some_and(processes::is_ancestor)
}

fn command(words: &[OsString], relay: u32) -> Command {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env(RELAY_VARIABLE, relay.to_string()).env_remove(LINE_VARIABLE);
    command
}

struct Relay {
    child: Child,
    channels: Channels,
    signals: PipeReader,
}

impl Relay {
    /// On an error the command has not started.
    fn start(words: &[OsString]) -> io::Result<(Relay, Keeper)> {
        let mut command = command(words, std::process::id());
        let mut channels = Channels::attach(&mut command)?;
        let (orders, lifeline) = io::pipe()?;
        let signals = signals::listen(&lifeline)?;
        let child = command.spawn()?;
        // It holds the writing ends, which would keep us from seeing the end of the output.
        drop(command);
        let keeper = Keeper::start(child.id(), orders, lifeline, &mut channels);
        Ok((Relay { child, channels, signals }, keeper))
    }

    /// Passes output on until the command has ended.
    fn follow(&mut self, output: &mut Output, keeper: &mut Keeper) -> ExitStatus {
        let mut next_tick = Instant::now() + TICK;
        let mut signalled = false;
        loop {
            if self.channels.read(output, Some(&self.signals), Some(next_tick)) {
                let mut signals = [0; 16];
                let count = self.signals.read(&mut signals).unwrap_or(0);
                if !signalled && signals[..count].iter().any(|signal| signals::is_stopping((*signal).into())) {
                    (signalled, next_tick) = (true, Instant::now() + GRACE);
                }
                if let Ok(Some(status)) = self.child.try_wait() {
                    return status;
                }
            }
            if Instant::now() >= next_tick {
                next_tick = Instant::now() + TICK;
                if signalled {
                    output.finish(0);
                } else if self.channels.turned_interactive() {
                    output.go_raw();
                }
                output.tick();
                // The command must meet the closed pipe that it would have met without us.
                for stream in output.closed_streams() {
                    self.channels.close(stream);
                    keeper.close(stream);
                }
            }
        }
    }

    /// A background process still holds the output. A copy of this process reads on for it, so that it neither dies
    /// of a closed pipe nor loses what it writes, and the client need not wait.
    fn leave_reader_behind(mut self, mut output: Output) {
        let keeps_stdout = output.prepare_for_background();
        match processes::fork() {
            Some(processes::Side::Child) => {
                processes::detach(keeps_stdout);
                while self.channels.are_open() {
                    self.channels.read(&mut output, None, None);
                }
                drop(output);
                processes::exit_at_once();
            }
            // The log is now the copy's to close.
            _ => std::mem::forget(output),
        }
    }
}
