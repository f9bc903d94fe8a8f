//! `run`: the relay as a wrapper around any program.

use std::ffi::OsString;
use std::io::IsTerminal;

use crate::agents::Agent;
use crate::call::{self, Call, Way};
use crate::capture::relay::{self, Window};
use crate::runtime::ExitCode;

#[derive(clap::Args)]
pub struct Args {
    /// Instead of condensing, show the first N lines
    #[arg(long, value_name = "N")]
    head_lines: Option<u64>,
    /// Instead of condensing, show the last N lines
    #[arg(long, value_name = "N")]
    tail_lines: Option<u64>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM")]
    words: Vec<OsString>,
}

pub fn run(args: Args) -> ExitCode {
    call::silence_panics();
    let agent = Agent::from_env();
    let window = (args.head_lines.is_some() || args.tail_lines.is_some())
        .then(|| Window::new(args.head_lines.unwrap_or(0), args.tail_lines.unwrap_or(0)));
    let for_a_person = agent == Agent::Unknown && std::io::stdout().is_terminal();
    if window.is_none() && (for_a_person || relay::is_inside_a_relay()) {
        return relay::become_program(&args.words);
    }
    let words: Vec<String> = args.words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let cwd = std::env::current_dir().unwrap_or_default();
    let call = call::shielded(|| Call::new(condense::Command::from_words(&words), agent, Way::Relay, cwd, None));
    relay::run(&args.words, call, window)
}
