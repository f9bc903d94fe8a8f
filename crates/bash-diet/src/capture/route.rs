//! The decisions about the relay that are too fine for a shell pattern.

use std::ffi::OsString;
use std::io::IsTerminal;

use condense::Command;
use condense::mask::{has_cue, may_list_secrets};

use super::relay;
use crate::agents::{Agent, claude, gemini, startup};
use crate::call::{Call, Way, shielded};
use crate::runtime::ExitCode;

/// `needs-relay LINE`: succeeds if capture in place cannot serve this line of Claude Code.
pub fn needs_relay(args: &[OsString]) -> Option<ExitCode> {
    let line = args.first()?.to_string_lossy();
    let line = claude::line::parse(&line)?;
    let is_sandboxed = std::env::var_os("SANDBOX_RUNTIME").is_some();
    let another_hook_traps = line.setup.contains("trap ");
    (is_sandboxed || another_hook_traps || defeats_the_exit_trap(&line.command) || reveals_too_much(&line.command))
        .then_some(ExitCode::SUCCESS)
}

/// Whether the command may list secrets, or would print our trap through `set -v`. Both take one of the masker's
/// cues, so a long command without any is not parsed.
fn reveals_too_much(line: &str) -> bool {
    if !has_cue(line) {
        return false;
    }
    let command = Command::parse(line);
    let is_verbose = |arg: &String| arg == "verbose" || arg.starts_with('-') && arg.contains('v');
    // Secrets must be masked before they reach the client's file, which a timeout or a kill leaves as it is.
    shielded(|| may_list_secrets(&command)).unwrap_or(true)
        || command.named(&["set"]).any(|set| set.args.iter().any(is_verbose))
}

/// Whether the command would replace or skip the trap that capture in place depends on.
fn defeats_the_exit_trap(line: &str) -> bool {
    // `exec` is a wrapper to the parser, and either word may stand in a function or an `eval`, so the text decides.
    let starts_a_command = |before: &str| {
        let before = before.trim_end_matches([' ', '\t']);
        before.is_empty()
            || before.ends_with([';', '&', '|', '(', ')', '{', '\n', '\'', '"', '\\'])
            || ["then", "else", "do", "builtin", "command", "eval"].iter().any(|word| before.ends_with(word))
    };
    ["trap", "exec "].iter().any(|word| line.match_indices(word).any(|(at, _)| starts_a_command(&line[..at])))
}

/// `relay PROJECT SHELL [OPTION...] -c '' [ARG...]`, with the line in [`relay::LINE_VARIABLE`]. The preamble's shell is
/// gone, so this must run the line.
pub fn relay(args: &[OsString]) -> Option<ExitCode> {
    let (project, shell) = args.split_first()?;
    let line = std::env::var_os(relay::LINE_VARIABLE)?;
    let mut shell = shell.to_vec();
    *shell.iter_mut().skip_while(|word| *word != "-c").nth(1)? = line.clone();
    // SAFETY: the first thread that we start is for a user's regex, in `Call::new`.
    unsafe { startup::restore_bash_env() };

    let line = claude::line::hidden_behind(&line.to_string_lossy()).unwrap_or(line);
    let line = line.to_string_lossy();
    let (agent, command) = match claude::line::parse(&line) {
        Some(line) => (Agent::Claude, line.command),
        None => (Agent::from_env(), gemini::command_in(&line).unwrap_or(&line).to_owned()),
    };
    // Only Gemini gives every command a terminal. Elsewhere one belongs to a person, or to a model that wants to type.
    let is_interactive = std::io::stdout().is_terminal() && agent != Agent::Gemini;
    // These agents read pipes, so a file is a redirection by some shell between them and this one.
    let is_redirected = !matches!(agent, Agent::Claude | Agent::Unknown) && super::size_of_stdout().is_some();
    let call = || {
        let cwd = std::env::current_dir().unwrap_or_default();
        shielded(|| Call::new(Command::parse(&command), agent, Way::Relay, cwd, Some(project.into())))
    };
    Some(if is_redirected {
        relay::become_program(&shell)
    } else if is_interactive {
        relay::run(&shell, call().filter(|call| shielded(|| may_list_secrets(&call.command)) != Some(false)), None)
    } else if shielded(|| Call::may_stay_raw(&command)) == Some(false) {
        relay::run_at_once(&shell, || call().unwrap_or_else(|| Call::unknown(agent)))
    } else {
        relay::run(&shell, call(), None)
    })
}
