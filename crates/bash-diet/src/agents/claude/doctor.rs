//! Claude Code's part of `doctor`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Stdio;

use anyhow::Context;
use serde_json::Value;

use super::{marketplace, plugin};
use crate::cmd::doctor::{Findings, REINSTALL, trial};
use crate::preamble::Shell;
use crate::store::files;

/// Other tools that shorten shell output, as they appear in a hook's command or a plugin's name.
const OTHER_FILTERS: &[&str] = &["rtk", "tokf", "snip", "lean-ctx", "headroom", "squeez", "sqz", "context-mode"];

pub fn check(findings: &mut Findings) {
    match plugin::stale_file() {
        _ if marketplace::check(findings) => {}
        None => findings.ok(format!("Claude Code plugin in {}", plugin::dir().display())),
        Some(file) => findings.fail(format!("{} is missing or from another version", file.display()), REINSTALL),
    }
    for shell in trial::find(&Shell::ALL) {
        findings.trial(format!("Claude Code with {}", shell.display()), round_trip(&shell), REINSTALL);
    }
    for file in super::settings_files(&std::env::current_dir().unwrap_or_default())
        .iter()
        .collect::<std::collections::BTreeSet<_>>()
    {
        match files::read_json::<Value>(file) {
            Ok(settings) => check_settings(&settings, file, findings),
            Err(error) => findings.warn(format!("{error:#}"), "correct that file; Claude Code may ignore it too"),
        }
    }
}

/// Does what the client does: runs the hook, then a command in a line that holds what the hook wrote.
fn round_trip(shell: &Path) -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    let env_file = scratch.path().join("env.sh");
    trial::command("/bin/sh", scratch.path())
        .arg(marketplace::find().map_or_else(plugin::dir, |found| found.dir).join("hooks/session-start.sh"))
        .env("CLAUDE_ENV_FILE", &env_file)
        .output()?;
    let hook_text = files::read_text(&env_file)?.context("the hook did not set up the session")?;

    let tasks = scratch.path().join("claude/project/session/tasks");
    fs::create_dir_all(&tasks)?;
    let path = tasks.join("trial.output");
    let output = File::options().create(true).append(true).open(&path)?;
    let line = format!("{hook_text}: && eval '{}' && pwd -P >| /dev/null", trial::SCRIPT);
    let mut client = trial::command(shell, scratch.path());
    client.args(["-c", &line]).env("CLAUDECODE", "1").stdout(output.try_clone()?).stderr(Stdio::from(output));
    let status = client.status()?;
    trial::judge(status, &fs::read(path)?)
}

fn check_settings(settings: &Value, file: &Path, findings: &mut Findings) {
    let file = file.display();
    for key in ["disableAllHooks", "allowManagedHooksOnly"] {
        if settings[key] == true {
            let fix = "remove it, or set BASH_ENV as docs/other-agents.md describes";
            findings.fail(format!("{key} in {file} keeps the plugin's hook from running"), fix);
        }
    }
    for (name, enabled) in settings["enabledPlugins"].as_object().into_iter().flatten() {
        if name == "bash-diet@skills-dir" && enabled == false {
            findings.fail(format!("the plugin is disabled in {file}"), &format!("run `claude plugin enable {name}`"));
        } else if enabled == true {
            warn_of_other_filter(name, &format!("a plugin in {file}"), findings);
        }
    }
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let groups = ["PreToolUse", "PostToolUse"].iter().flat_map(|event| list(&settings["hooks"][event]));
    for hook in groups.flat_map(|group| list(&group["hooks"])) {
        warn_of_other_filter(hook["command"].as_str().unwrap_or_default(), &format!("a hook in {file}"), findings);
    }
    let prefix = settings["env"]["CLAUDE_CODE_SHELL_PREFIX"].as_str().unwrap_or_default();
    warn_of_other_filter(prefix, &format!("the shell prefix in {file}"), findings);
}

fn warn_of_other_filter(text: &str, place: &str, findings: &mut Findings) {
    let words = |text: &str| format!(" {} ", text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
    if let Some(tool) = OTHER_FILTERS.iter().find(|tool| words(text).contains(&words(tool))) {
        let fix = "remove one of the two: what it cuts first never reaches bash-diet's log";
        findings.warn(format!("{tool} also filters Bash, through {place}"), fix);
    }
}
