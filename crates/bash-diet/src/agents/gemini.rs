//! Gemini CLI: it passes its own environment on to the shell, so `BASH_ENV` comes from `~/.gemini/.env` or an alias.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Deserialize;

use super::NOTE;
use super::startup::{self, NEXT_BASH_ENV};
use super::user_file::UserFile;
use crate::cmd::doctor::Findings;
use crate::preamble::{Shell, quote};
use crate::store::installed::Installed;
use crate::store::{files, home};

/// Lines of ours at the end of a user's file, between two marks.
struct Block {
    file: &'static str,
    start: &'static str,
    end: &'static str,
}

const VARIABLES: Block = Block { file: ".env", start: "# bash-diet: start\n", end: "# bash-diet: end\n" };
const CONTEXT: Block =
    Block { file: "GEMINI.md", start: "<!-- bash-diet: start -->\n", end: "<!-- bash-diet: end -->\n" };

/// Gemini's policy refuses a shell command that has the path of a log, and its search of a folder skips logs.
const HOW_TO_OPEN: &str = "Give the log's own path to read_file or grep_search, not to a shell command.";

fn user_home() -> PathBuf {
    home::from_env("GEMINI_CLI_HOME").unwrap_or_else(home::user)
}

fn dir() -> PathBuf {
    user_home().join(".gemini")
}

/// The command within the line that Gemini gives bash: `shopt …; ( trap … EXIT ⏎ COMMAND ⏎ ) …`.
pub fn command_in(line: &str) -> Option<&str> {
    Some(line.split_once("\"$_bgpids_file\"' EXIT\n")?.1.rsplit_once("\n)\n__code=$?")?.0)
}

/// Each project's root, and its temporary folder.
pub fn projects() -> impl Iterator<Item = (PathBuf, PathBuf)> {
    #[derive(Default, Deserialize)]
    struct Registry {
        projects: BTreeMap<PathBuf, String>,
    }
    let registry = files::read_json::<Registry>(&dir().join("projects.json")).unwrap_or_default();
    registry.projects.into_iter().map(|(root, name)| (root, dir().join("tmp").join(name)))
}

/// The current project's temporary folder: the one place outside the workspace that Gemini's file tools may read.
pub fn readable_folder() -> Option<PathBuf> {
    let cwd = std::env::current_dir().ok()?;
    // In order of path, the innermost project comes last.
    projects().filter(|(root, _)| cwd.starts_with(root)).last().map(|(_, folder)| folder)
}

/// Those of all projects.
pub fn readable_folders() -> impl Iterator<Item = PathBuf> {
    files::entries(dir().join("tmp"))
}

pub fn install(installed: &mut Installed) -> anyhow::Result<()> {
    let (variables, context) = (VARIABLES.open()?, CONTEXT.open()?);
    // Gemini reads only the first .env that it finds, so a new one would hide the user's, and with it their key.
    if variables.path.exists() || !user_home().join(".env").exists() {
        let theirs = VARIABLES.removed_from(&variables.text);
        // The last assignment wins, so the user's line can stay as it is.
        let next = theirs.lines().rev().find_map(bash_env_in).map(|value| format!("{NEXT_BASH_ENV}={value}\n"));
        let ours = format!("{}BASH_ENV={}\n", next.unwrap_or_default(), dotenv_quote(&startup::bash_env()?)?);
        variables.write(&VARIABLES.added_to(&theirs, &ours), installed)?;
        println!("Set BASH_ENV in {}", variables.path.display());
    }
    let note = format!("{NOTE} {HOW_TO_OPEN}\n");
    context.write(&CONTEXT.added_to(&CONTEXT.removed_from(&context.text), &note), installed)?;
    println!("Added a note for the model to {}", context.path.display());
    println!("Gemini CLI skips ~/.gemini/.env in an untrusted folder, where another .env comes first, and if BASH_ENV");
    println!("is set already. To cover every case, add this line to your shell's start-up file:\n\n{}\n", alias()?);
    Ok(())
}

pub fn uninstall(installed: &mut Installed) -> anyhow::Result<()> {
    if !installed.agents.contains_key("gemini") {
        return Ok(());
    }
    for block in [VARIABLES, CONTEXT] {
        let file = block.open()?;
        file.write(&block.removed_from(&file.text), installed)?;
    }
    println!("Removed our lines from {}; if you added the alias for gemini, remove it too", dir().display());
    Ok(())
}

pub fn check(findings: &mut Findings) {
    let (ours, fix) = (dir().join(VARIABLES.file), "run `bash-diet install gemini`");
    let cwd = std::env::current_dir().unwrap_or_default();
    let candidates = cwd
        .ancestors()
        .chain([user_home().as_path()])
        .flat_map(|folder| [folder.join(".gemini/.env"), folder.join(".env")])
        .collect::<Vec<_>>();
    let use_alias = format!("start it through this alias: {}", alias().unwrap_or_default());
    match candidates.iter().find(|file| file.exists()) {
        Some(first) if *first != ours => {
            findings.warn(format!("here Gemini CLI reads {} only", first.display()), &use_alias)
        }
        _ if !VARIABLES.open().is_ok_and(|file| file.text.contains(VARIABLES.start)) => {
            findings.fail(format!("{} does not set our BASH_ENV", ours.display()), fix);
        }
        _ if std::env::var_os("BASH_ENV").is_some() => {
            findings.warn("BASH_ENV is set, and Gemini CLI keeps it".into(), &use_alias)
        }
        _ => findings.ok(format!("Gemini CLI's BASH_ENV in {}", ours.display())),
    }
    startup::check("Gemini CLI", ("GEMINI_CLI_IN_SHELL", "1"), &[Shell::Bash], fix, findings);
}

fn alias() -> anyhow::Result<String> {
    let next = format!("${{BASH_ENV:+\"{NEXT_BASH_ENV}=$BASH_ENV\"}}");
    let launch = format!("env {next} BASH_ENV={} gemini", quote(Path::new(&startup::bash_env()?)));
    Ok(format!("alias gemini='{}'", launch.replace('\'', "'\\''")))
}

/// The text after `BASH_ENV=` in a line of a .env file.
fn bash_env_in(line: &str) -> Option<&str> {
    line.trim_start()
        .trim_start_matches("export ")
        .trim_start()
        .strip_prefix("BASH_ENV")?
        .trim_start()
        .strip_prefix('=')
}

/// The format has no escapes, only three kinds of quotes.
fn dotenv_quote(value: &str) -> anyhow::Result<String> {
    let quote = ['\'', '`', '"'].into_iter().find(|quote| !value.contains(*quote));
    quote.map(|quote| format!("{quote}{value}{quote}")).with_context(|| format!("a .env file cannot hold {value}"))
}

impl Block {
    fn open(&self) -> anyhow::Result<UserFile> {
        UserFile::read(dir().join(self.file))
    }

    fn added_to(&self, text: &str, lines: &str) -> String {
        format!("{text}{}{}{lines}{}", if text.is_empty() { "" } else { "\n" }, self.start, self.end)
    }

    fn removed_from(&self, text: &str) -> String {
        let parts = text.split_once(self.start).and_then(|(before, rest)| Some((before, rest.split_once(self.end)?.1)));
        let Some((before, after)) = parts else { return text.to_owned() };
        // The newline before the block is ours too, unless the user's last line now needs it.
        let is_ours = after.is_empty() || before.ends_with("\n\n");
        format!("{}{after}", before.strip_suffix('\n').filter(|_| is_ours).unwrap_or(before))
    }
}
