//! The SessionStart hook: puts the preamble into every shell line of the session, and tells the model about us.

use std::path::Path;

use anyhow::Context;
use serde::Deserialize;

use crate::agents::NOTE;
use crate::preamble::{self, Shell, quote};
use crate::store::{files, home, logs, notices};

/// Starts our line in the session's environment file, so that a later run can replace it.
pub const LINE_START: &str = "__bash_diet_project=";

#[derive(Default, Deserialize)]
struct Event {
    source: Option<String>,
}

/// Reads the event from stdin and prints the reply.
pub fn session_start() -> anyhow::Result<()> {
    let event: Event = serde_json::from_reader(std::io::stdin().lock()).unwrap_or_default();
    let mut reply = news();
    match activate() {
        // A resumed conversation still holds the note.
        Ok(()) if matches!(event.source.as_deref(), Some("resume" | "fork")) => {}
        Ok(()) => {
            let context = serde_json::json!({ "hookEventName": "SessionStart", "additionalContext": NOTE });
            reply.insert("hookSpecificOutput".into(), context);
        }
        Err(error) => {
            reply.insert("systemMessage".into(), format!("bash-diet: {error:#}; shell output stays raw").into());
        }
    }
    println!("{}", serde_json::Value::Object(reply));
    crate::ledger::maintain();
    logs::prune(logs::all());
    Ok(())
}

/// The Stop hook: after a turn, tells the user of rules that have gone wrong since the session began.
pub fn stop() {
    println!("{}", serde_json::Value::Object(news()));
}

/// The client shows a `systemMessage` to the user, and not to the model.
fn news() -> serde_json::Map<String, serde_json::Value> {
    let project = home::from_env("CLAUDE_PROJECT_DIR").or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    notices::take(&project).map(|text| ("systemMessage".into(), text.into())).into_iter().collect()
}

fn activate() -> anyhow::Result<()> {
    let env_file = home::from_env("CLAUDE_ENV_FILE").context("the client gave no CLAUDE_ENV_FILE")?;
    preamble::install(&std::env::current_exe()?).context("cannot write the preamble")?;
    let present = files::read_text(&env_file)?.unwrap_or_default();
    let ours = env_line(&home::from_env("CLAUDE_PROJECT_DIR").unwrap_or_default());
    let lines: Vec<&str> = present.lines().filter(|line| !line.starts_with(LINE_START)).chain([&*ours]).collect();
    files::replace(&env_file, lines.join("\n") + "\n", 0o600)
        .with_context(|| format!("cannot write {}", env_file.display()))
}

/// The client inlines this before the command. It is short because `ps` shows it and `pkill -f` matches it.
///
/// The client puts a newline after it, which would turn bash's "line 1: x: command not found" into "line 2". An
/// assignment to LINENO lasts only when it is made in the redirection of a group.
fn env_line(project: &Path) -> String {
    format!(
        "{LINE_START}{} __bash_diet_file={}.${{ZSH_VERSION:+z}}${{BASH_VERSION:+ba}}sh; \
         [[ ! -r $__bash_diet_file ]] || \\builtin . \"$__bash_diet_file\"; \
         {{ \\builtin :; }} 2>&$((${{BASH_VERSION:+LINENO-=1,}}2))",
        quote(project),
        quote(&Shell::Bash.installed_preamble().with_extension("")),
    )
}
