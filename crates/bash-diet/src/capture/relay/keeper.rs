//! The keeper: a copy of the relay that signals the command, and kills it if the relay dies.
//!
//! No handler runs on SIGKILL, and a parent-death signal reaches only the first child. So the keeper waits on a pipe
//! that only the relay holds open. It also holds the command's output open, or a write could end one program of the
//! line and let the shell start the next before the keeper acts.

use std::io::{PipeReader, PipeWriter, Read, Write};

use rustix::process::{Pid, Signal, WaitOptions};

use super::channels::Channels;
use super::processes::{self, Side};
use crate::capture::signals;
use crate::recording::Stream;

// Any other order is the number of a signal.
const DISMISS: u8 = 0;
const CLOSE_OUT: u8 = 254;
const CLOSE_ERR: u8 = 255;

pub struct Keeper {
    lifeline: PipeWriter,
    /// None if there was no process to be had; the command then runs unguarded.
    id: Option<Pid>,
}

impl Keeper {
    pub fn start(command: u32, orders: PipeReader, lifeline: PipeWriter, channels: &mut Channels) -> Keeper {
        signals::block_passed_on(true);
        let id = match processes::fork() {
            Some(Side::Child) => {
                drop(lifeline);
                processes::release_stdio(false);
                keep(command as i32, orders, channels);
                processes::exit_at_once();
            }
            Some(Side::Parent(id)) => Some(id),
            None => None,
        };
        signals::block_passed_on(false);
        Keeper { lifeline, id }
    }

    pub fn close(&mut self, stream: Stream) {
        let _ = self.lifeline.write_all(&[if stream == Stream::Out { CLOSE_OUT } else { CLOSE_ERR }]);
    }

    /// The command has ended, and what it left in the background is not ours to kill.
    pub fn dismiss(&mut self) {
        signals::forget_keeper();
        let _ = self.lifeline.write_all(&[DISMISS]);
    }

    pub fn reap(self) {
        if self.id.is_some() {
            let _ = rustix::process::waitpid(self.id, WaitOptions::empty());
        }
    }
}

fn keep(command: i32, mut orders: PipeReader, channels: &mut Channels) {
    let mut order = [0];
    while orders.read_exact(&mut order).is_ok() {
        match order[0] {
            DISMISS => return,
            CLOSE_OUT => channels.close(Stream::Out),
            CLOSE_ERR => channels.close(Stream::Err),
            // If we got the signal too, it went to the whole group. The command must not get it twice: to many
            // programs a second one means "skip the clean-up".
            signal if signals::take_pending(signal.into()) => {}
            signal => {
                let send = if signals::is_stopping(signal) { processes::signal_tree } else { processes::signal_one };
                send(command, Signal::from_named_raw(signal.into()).unwrap_or(Signal::TERM));
            }
        }
    }
    processes::signal_tree(command, Signal::KILL);
}
