//! `mod`: what the Claude Code mod asks of us, so that it holds no logic of its own.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::controls;
use crate::agents::claude::tasks;
use crate::ledger::session;
use crate::report::figures::{count, grouped};
use crate::store::settings::Settings;

/// They start programs, read stdin or set up a shell.
const FOR_A_SHELL: &[&str] = &["run", "filter", "init", "completions", "man"];

#[derive(clap::Subcommand)]
pub enum Request {
    /// Say what to do for the text after `/bash-diet`
    Plan {
        #[arg(allow_hyphen_values = true)]
        typed: String,
    },
    /// Give the content of the status entry and the pane
    View { session: String },
    /// Mark the background tasks' files that are named on stdin as read
    MarkRead,
}

pub fn run(request: Request, cli: &clap::Command) -> io::Result<()> {
    let answer = match request {
        Request::Plan { typed } => plan(&typed, cli),
        Request::View { session } => view(&session),
        Request::MarkRead => {
            tasks::mark_read(&io::read_to_string(io::stdin())?);
            return Ok(());
        }
    };
    writeln!(io::stdout(), "{answer}")
}

fn plan(typed: &str, cli: &clap::Command) -> Value {
    let say = |text: String| json!({ "kind": "say", "text": text });
    let Some(mut words) = split(typed) else { return say("A quote is not closed.".into()) };
    words.iter_mut().take(1).for_each(|first| first.make_ascii_lowercase());
    let offered = || cli.get_subcommands().filter(|it| !it.is_hide_set() && !FOR_A_SHELL.contains(&it.get_name()));
    match words.first().map(String::as_str) {
        Some("pane") => json!({ "kind": "pane" }),
        Some(name) if !offered().any(|it| it.get_name() == name) && name != "--version" => {
            let about = |it: &clap::Command| format!("{:<11} {}", it.get_name(), it.get_about().unwrap_or_default());
            let list: Vec<String> = offered().map(about).collect();
            let is_help = matches!(name, "help" | "--help" | "-h");
            let problem = if is_help { String::new() } else { format!("There is no `{name}` here. ") };
            say(format!(
                "{problem}The commands:\n{:<11} Show the session's saving in a pane\n{}",
                "pane",
                list.join("\n")
            ))
        }
        _ => json!({ "kind": "run", "words": words }),
    }
}

/// Quotes at the start of a word group it. Nothing is expanded, and a backslash stays, as a regex needs it.
fn split(typed: &str) -> Option<Vec<String>> {
    let (mut words, mut rest) = (Vec::new(), typed.trim_start());
    while let Some(first) = rest.chars().next() {
        let (word, after) = match first {
            '\'' | '"' => rest[1..].split_once(first)?,
            _ => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    Some(words)
}

fn view(session: &str) -> Value {
    let (totals, figure) = (session::totals(session), session::figure(session));
    let is_on = Settings::load().is_ok_and(|settings| settings.enabled);
    let mut rows = controls::overview(Some(session));
    if !totals.is_empty() {
        let characters = |number: u64| format!("{} characters", grouped(number));
        let trips = format!("{}, {}", count(totals.return_trips, "return trip"), characters(totals.chars_read_back));
        let details = [
            ("Condensed", count(totals.results, "call")),
            ("Before", characters(totals.chars_before)),
            ("After", characters(totals.chars_after)),
            ("Read back", trips),
        ];
        rows.splice(1..1, details);
    }
    json!({ "status": if is_on { figure } else { format!("off, {figure}") }, "headline": controls::headline(), "rows": rows })
}
