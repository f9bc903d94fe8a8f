//! The commands that people type.

mod bridge;
mod controls;
mod cost;
mod discover;
pub mod doctor;
mod explain;
mod filter;
mod filters;
mod gain;
mod install;
mod learn;
mod manual;
mod opened;
mod run;
mod show;
mod statusline;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};

use crate::agents::{Agent, claude};
use crate::preamble::Shell;
use crate::runtime::ExitCode;

/// Short shell results for coding agents, with the whole output in a log
///
/// bash-diet sits between a coding agent and its shell. The model reads a short result with every fact that it needs,
/// the whole output waits in a log, and nothing else about the command changes. Start with `install`, then `doctor`.
#[derive(Parser)]
#[command(name = "bash-diet", version)]
struct Cli {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Set up an agent, or upgrade its set-up
    Install {
        /// The agent whose shell output to condense
        #[arg(default_value = "claude", ignore_case = true)]
        agent: Agent,
    },
    /// Undo `install` for one agent, or for all; settings, rules and the ledger stay
    Uninstall {
        /// The agent to leave alone from now on
        #[arg(ignore_case = true)]
        agent: Option<Agent>,
    },
    /// Show whether it is on, the excludes and the session's saving; the same as no command
    Status,
    /// Send a real command through the installed set-up, and name the fix for what fails
    Doctor,
    /// Condense shell output again
    On,
    /// Leave shell output whole
    Off,
    /// Leave the output of some commands whole
    Exclude(controls::Pattern),
    /// Take an exclude back
    Include(controls::Pattern),
    /// List the excludes
    Excludes,
    /// List the rules and the built-in recognisers
    Filters(filters::Args),
    /// Turn on this project's rules, as they are now
    Trust,
    /// Turn off this project's rules
    Untrust,
    /// Print the last log, or a named one
    Show(show::Args),
    /// Run a program and condense its output as it streams
    Run(run::Args),
    /// Condense stdin as it would be for Claude Code
    Filter(filter::Args),
    /// Show what was saved, and how often the agent went back for it
    Gain(gain::Args),
    /// Estimate this session's spend, and what was kept off it
    Cost(cost::Args),
    /// Replay past sessions to see what would have been saved
    Discover(discover::Args),
    /// Find commands that the agent got wrong and then corrected
    Learn(learn::Args),
    /// Print the session's saving, for a status line of your own
    Statusline(statusline::Args),
    /// Record that a Read or Grep opened a log
    #[command(hide = true)]
    Opened(opened::Args),
    /// Print the preamble, for BASH_ENV or .zshenv
    Init {
        /// The shell that will read it
        shell: Shell,
    },
    /// Print the script that completes these commands in a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder, such as ~/.local/share/man/man1
    Man {
        /// Where to write them
        folder: PathBuf,
    },
    /// Answer Claude Code's SessionStart hook
    #[command(hide = true)]
    SessionStart,
    /// Answer Claude Code's Stop hook
    #[command(hide = true)]
    Stop,
    /// Answer the Claude Code mod
    #[command(hide = true, subcommand)]
    Mod(bridge::Request),
}

pub fn run(args: Vec<OsString>) -> ExitCode {
    match dispatch(Cli::parse_from(args).action) {
        Ok(code) => code,
        // The reader has seen enough, as in `show | head`.
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("bash-diet: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(action: Option<Action>) -> anyhow::Result<ExitCode> {
    match action.unwrap_or(Action::Status) {
        Action::Status => controls::print_overview()?,
        Action::Install { agent } => install::install(agent)?,
        Action::Uninstall { agent } => install::uninstall(agent)?,
        Action::Doctor => return Ok(doctor::run()),
        Action::On => controls::switch(true)?,
        Action::Off => controls::switch(false)?,
        Action::Exclude(pattern) => controls::exclude(&pattern)?,
        Action::Include(pattern) => controls::include(&pattern)?,
        Action::Excludes => controls::excludes()?,
        Action::Filters(args) => filters::list(&args)?,
        Action::Trust => filters::trust()?,
        Action::Untrust => filters::untrust()?,
        Action::Show(args) => return show::run(&args),
        Action::Run(args) => return Ok(run::run(args)),
        Action::Filter(args) => filter::run(args)?,
        Action::Gain(args) => gain::run(&args)?,
        Action::Cost(args) => cost::run(&args)?,
        Action::Discover(args) => discover::run(&args)?,
        Action::Learn(args) => learn::run(&args)?,
        Action::Statusline(args) => statusline::run(args)?,
        Action::Opened(args) => opened::run(args)?,
        Action::Init { shell } => io::stdout().write_all(shell.preamble(&std::env::current_exe()?).as_bytes())?,
        Action::Completions { shell } => manual::completions(shell, &Cli::command())?,
        Action::Man { folder } => manual::man(&folder, Cli::command())?,
        Action::SessionStart => claude::hook::session_start()?,
        Action::Stop => claude::hook::stop(),
        Action::Mod(request) => bridge::run(request, &Cli::command())?,
    }
    Ok(ExitCode::SUCCESS)
}
