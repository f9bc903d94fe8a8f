//! What Codex, Gemini CLI and opencode share: their shells find the preamble through `BASH_ENV` or `ZDOTDIR`.

use std::path::Path;

use anyhow::Context;

use crate::cmd::doctor::{Findings, trial};
use crate::preamble::{self, Shell};

/// Where the user's own values go while ours stand in their place. The start-up files read on from there.
pub const NEXT_BASH_ENV: &str = "BASH_DIET_NEXT_BASH_ENV";
pub const NEXT_ZDOTDIR: &str = "BASH_DIET_NEXT_ZDOTDIR";

/// Our value for `BASH_ENV`, which bash expands as if it stood in double quotes.
pub fn bash_env() -> anyhow::Result<String> {
    let escape = |c: char| if "\\\"$`".contains(c) { format!("\\{c}") } else { c.to_string() };
    Ok(as_text(&Shell::Bash.startup_file())?.chars().map(escape).collect())
}

/// Our value for `ZDOTDIR`.
pub fn zdotdir() -> anyhow::Result<String> {
    as_text(&Shell::Zsh.startup_file().with_file_name("")).map(|folder| folder.trim_end_matches('/').to_owned())
}

/// Gives `BASH_ENV` the value that it would have without us. Shells below a relay have no use for the preamble, and
/// parsing it would be a quarter of their start. `.zshenv` does the same for `ZDOTDIR`.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn restore_bash_env() {
    if !std::env::var_os("BASH_ENV").is_some_and(|file| preamble::is_all_ours(Path::new(&file))) {
        return;
    }
    // SAFETY: the caller's promise.
    unsafe {
        match std::env::var_os(NEXT_BASH_ENV) {
            Some(theirs) => std::env::set_var("BASH_ENV", theirs),
            None => std::env::remove_var("BASH_ENV"),
        }
        std::env::remove_var(NEXT_BASH_ENV);
    }
}

fn as_text(path: &Path) -> anyhow::Result<String> {
    path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8, which the agent needs", path.display()))
}

/// Sends the trial command through each of `shells` that is present, with the variable that marks `agent`'s calls.
pub fn check(agent: &str, marker: (&str, &str), shells: &[Shell], fix: &str, findings: &mut Findings) {
    for shell in trial::find(shells) {
        findings.trial(format!("{agent} with {}", shell.display()), round_trip(&shell, marker), fix);
    }
}

fn round_trip(shell: &Path, marker: (&str, &str)) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut client = trial::command(shell, scratch.path());
    client.envs([marker, ("BASH_ENV", &bash_env()?), ("ZDOTDIR", &zdotdir()?)]).current_dir(scratch.path());
    let output = client.args(["-c", trial::SCRIPT]).output()?;
    trial::judge(output.status, &output.stdout)
}
