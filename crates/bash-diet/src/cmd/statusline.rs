//! `statusline`: the session's saving in one line.

use std::io::{self, IsTerminal, Write};

use rustix::event::{PollFd, PollFlags, Timespec};
use serde::Deserialize;

use crate::ledger::session;

/// A caller that leaves stdin open and sends nothing must not hang us.
const INPUT_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };

#[derive(clap::Args)]
pub struct Args {
    /// [default: the one in Claude Code's JSON on stdin, else this one, else the project's latest]
    #[arg(long, value_name = "ID")]
    session: Option<String>,
}

#[derive(Deserialize)]
struct StatusInput {
    session_id: String,
}

pub fn run(args: Args) -> io::Result<()> {
    let session = args.session.or_else(session_on_stdin).or_else(session::current);
    writeln!(io::stdout(), "bash-diet: {}", session.map_or(session::NOTHING_YET.to_owned(), |id| session::figure(&id)))
}

fn session_on_stdin() -> Option<String> {
    let stdin = io::stdin();
    if stdin.is_terminal() || rustix::event::poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&INPUT_WAIT)) == Ok(0)
    {
        return None;
    }
    Some(StatusInput::deserialize(&mut serde_json::Deserializer::from_reader(stdin.lock())).ok()?.session_id)
}
