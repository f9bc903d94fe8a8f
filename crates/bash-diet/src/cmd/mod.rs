//! The commands that people type.

mod cost;
mod discover;
pub mod doctor;
mod filter;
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
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::agents::{Agent, claude};
use crate::preamble::Shell;

/// Short shell results for coding agents, with the whole output in a log
#[derive(Parser)]
#[command(name = "bash-diet", version)]
struct Cli {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Set up an agent, or upgrade its set-up
    Install {
        #[arg(default_value = "claude")]
        agent: Agent,
    },
    /// Undo `install` for one agent, or for all; settings, rules and the ledger stay
    Uninstall { agent: Option<Agent> },
    /// Send a real command through the installed set-up, and name the fix for what fails
    Doctor,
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
    Init { shell: Shell },
    /// Print the script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder, such as ~/.local/share/man/man1
    Man { folder: PathBuf },
    /// Answer Claude Code's SessionStart hook
    #[command(hide = true)]
    SessionStart,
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

fn dispatch(action: Action) -> anyhow::Result<ExitCode> {
    match action {
        Action::Install { agent } => install::install(agent)?,
        Action::Uninstall { agent } => install::uninstall(agent)?,
        Action::Doctor => return Ok(doctor::run()),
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
    }
    Ok(ExitCode::SUCCESS)
}
