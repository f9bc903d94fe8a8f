//! The command that `doctor` sends through a preamble, and what must come back.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use anyhow::{Context, ensure};

use crate::preamble::Shell;
use crate::store::home;

/// Prints 4,000 lines with an error in the middle, and fails.
pub const SCRIPT: &str = "for i in {1..4000}; do echo \"checked item $i of 4000\"; \
    if [[ $i == 2000 ]]; then echo \"error: the trial broke\"; fi; done; exit 11";

/// The first of each of `shells` on PATH.
pub fn find(shells: &[Shell]) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let find =
        |shell: &Shell| std::env::split_paths(&path).map(|dir| dir.join(shell.name())).find(|file| file.is_file());
    shells.iter().filter_map(find).collect()
}

/// A program that sees no agent's variables, and whose logs go into `scratch`.
pub fn command(program: impl AsRef<OsStr>, scratch: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "HOME" || name == "PATH"));
    command.env("CLAUDE_CONFIG_DIR", home::claude_dir()).env("TMPDIR", scratch).env(crate::ledger::TRIAL, "1");
    command.stdin(Stdio::null());
    command
}

pub fn judge(status: ExitStatus, result: &[u8]) -> anyhow::Result<()> {
    let result = String::from_utf8_lossy(result);
    ensure!(status.code() == Some(11), "the command's status 11 came back as {status}");
    let log = result.lines().rev().find_map(|line| line.strip_prefix(condense::LOG_LINE_START)?.strip_suffix(']'));
    let log = log.context("the output came back raw")?;
    ensure!(result.contains("error: the trial broke"), "the error is missing from the result");
    let logged = std::fs::read_to_string(log).with_context(|| format!("cannot read the log {log}"))?;
    ensure!(logged.lines().count() > 4000, "the log is not whole");
    Ok(())
}
