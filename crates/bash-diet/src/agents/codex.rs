//! Codex: `config.toml` sets the variables that lead its shells to the preamble, and carries the note to the model.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::NOTE;
use super::startup::{self, NEXT_BASH_ENV, NEXT_ZDOTDIR};
use super::user_file::UserFile;
use crate::cmd::doctor::Findings;
use crate::preamble::Shell;
use crate::store::home;
use crate::store::installed::Installed;

const POLICY: &str = "shell_environment_policy";
const INSTRUCTIONS: &str = "developer_instructions";

/// By key: `KEY` is the value that we wrote, and `KEY before` the TOML text of the one that it replaced.
type Record = BTreeMap<String, String>;

fn config_path() -> PathBuf {
    home::from_env("CODEX_HOME").unwrap_or_else(|| home::user().join(".codex")).join("config.toml")
}

fn open() -> anyhow::Result<(UserFile, DocumentMut)> {
    let file = UserFile::read(config_path())?;
    let config =
        file.text.parse().with_context(|| format!("{} is not valid TOML, and was left alone", file.path.display()))?;
    Ok((file, config))
}

/// Codex counts four bytes a token. It allows its maker's models 10,000 tokens, and one that it does not know 10,000
/// bytes. The shell is not told the model, so the configured provider has to stand for it.
pub fn delivers_whole() -> usize {
    let config = open().map(|(_, config)| config).unwrap_or_default();
    let tokens = config.get("tool_output_token_limit").and_then(|limit| usize::try_from(limit.as_integer()?).ok());
    let is_foreign = config.get("model_provider").and_then(Item::as_str).is_some_and(|provider| provider != "openai");
    tokens.map_or(if is_foreign { 10_000 } else { 40_000 }, |tokens| tokens.min(10_000) * 4)
}

pub fn install(installed: &mut Installed) -> anyhow::Result<()> {
    let (file, mut config) = open()?;
    // An upgrade starts from what the user had.
    revert(&mut config, installed.agents.get("codex").unwrap_or(&Record::new()));
    let mut record = Record::new();

    let theirs = config.get(INSTRUCTIONS).and_then(Item::as_str).map(|text| format!("{text}\n\n"));
    set(config.as_table_mut(), INSTRUCTIONS, &(theirs.unwrap_or_default() + NOTE), &mut record);
    let variables =
        table(config.as_table_mut(), POLICY, &mut record).and_then(|policy| table(policy, "set", &mut record));
    let variables = variables.with_context(|| format!("{POLICY}.set in {} is not a table", file.path.display()))?;
    for (name, next, ours) in
        [("BASH_ENV", NEXT_BASH_ENV, startup::bash_env()?), ("ZDOTDIR", NEXT_ZDOTDIR, startup::zdotdir()?)]
    {
        let theirs = variables.get(name).and_then(Item::as_str).map(str::to_owned).or_else(|| std::env::var(name).ok());
        if let Some(theirs) = theirs.filter(|theirs| !theirs.is_empty() && *theirs != ours) {
            set(variables, next, &theirs, &mut record);
        }
        set(variables, name, &ours, &mut record);
    }
    // Without it, bash takes itself for a remote shell in Codex's sandbox and skips BASH_ENV.
    if !variables.contains_key("SHLVL") {
        set(variables, "SHLVL", "1", &mut record);
    }

    file.write(&config.to_string(), installed)?;
    installed.agents.insert("codex".into(), record);
    println!("Set BASH_ENV, ZDOTDIR and a note for the model in {}", file.path.display());
    println!("New Codex sessions now get condensed shell output.");
    Ok(())
}

pub fn uninstall(installed: &mut Installed) -> anyhow::Result<()> {
    let Some(record) = installed.agents.get("codex").cloned() else { return Ok(()) };
    let (file, mut config) = open()?;
    revert(&mut config, &record);
    file.write(&config.to_string(), installed)?;
    println!("Restored {}", file.path.display());
    Ok(())
}

pub fn check(findings: &mut Findings) {
    let (path, fix) = (config_path(), "run `bash-diet install codex`");
    match open() {
        Err(error) => findings.fail(format!("{error:#}"), "correct that file"),
        Ok((_, config)) => {
            let policy = config.get(POLICY);
            let bash_env = policy.and_then(|policy| policy.get("set")?.get("BASH_ENV")?.as_str());
            if bash_env.is_some() && bash_env == startup::bash_env().ok().as_deref() {
                findings.ok(format!("Codex's BASH_ENV in {}", path.display()));
            } else {
                findings.fail(format!("BASH_ENV in {} is not ours", path.display()), fix);
            }
            if policy.and_then(|policy| policy.get("include_only")?.as_array()).is_some_and(|names| !names.is_empty()) {
                let fix = "make sure that it lists BASH_ENV, ZDOTDIR, SHLVL and BASH_DIET_*";
                findings.warn(format!("include_only in {} may drop our variables", path.display()), fix);
            }
        }
    }
    startup::check("Codex", ("CODEX_TOOL_CALL_ID", "doctor"), &Shell::ALL, fix, findings);
}

/// The table `name` in `parent`, which is made and recorded if there is none.
fn table<'a>(parent: &'a mut dyn TableLike, name: &str, record: &mut Record) -> Option<&'a mut dyn TableLike> {
    if !parent.contains_key(name) {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.insert(name, Item::Table(table));
        record.insert(name.into(), String::new());
    }
    parent.get_mut(name)?.as_table_like_mut()
}

fn set(table: &mut dyn TableLike, key: &str, text: &str, record: &mut Record) {
    if let Some(before) = put(table, key, text.into()) {
        record.insert(format!("{key} before"), before.decorated("", "").to_string());
    }
    record.insert(key.into(), text.into());
}

/// Sets a value, keeping the place and the comments of the one that it replaces and returns.
fn put(table: &mut dyn TableLike, key: &str, mut value: Value) -> Option<Value> {
    if let Some(present) = table.get_mut(key).and_then(Item::as_value_mut) {
        *value.decor_mut() = present.decor().clone();
        return Some(std::mem::replace(present, value));
    }
    table.insert(key, Item::Value(value));
    None
}

/// Undoes our edits. A value that the user has changed since stays theirs.
fn revert(config: &mut DocumentMut, record: &Record) {
    restore(config.as_table_mut(), INSTRUCTIONS, record);
    if let Some(edited) = config.get(INSTRUCTIONS).and_then(Item::as_str).filter(|text| text.contains(NOTE)) {
        let without = edited.replace(&format!("\n\n{NOTE}"), "").replace(NOTE, "");
        put(config.as_table_mut(), INSTRUCTIONS, without.into());
    }
    let remove_if_ours = |parent: &mut dyn TableLike, name: &str| {
        if record.contains_key(name) && parent.get(name).and_then(Item::as_table_like).is_some_and(TableLike::is_empty)
        {
            parent.remove(name);
        }
    };
    if let Some(policy) = config.get_mut(POLICY).and_then(Item::as_table_like_mut) {
        if let Some(variables) = policy.get_mut("set").and_then(Item::as_table_like_mut) {
            for name in ["BASH_ENV", NEXT_BASH_ENV, "ZDOTDIR", NEXT_ZDOTDIR, "SHLVL"] {
                restore(variables, name, record);
            }
        }
        remove_if_ours(policy, "set");
    }
    remove_if_ours(config.as_table_mut(), POLICY);
}

fn restore(table: &mut dyn TableLike, key: &str, record: &Record) {
    if record.get(key).is_some_and(|ours| table.get(key).and_then(Item::as_str) == Some(ours)) {
        match record.get(&format!("{key} before")).and_then(|text| text.parse().ok()) {
            Some(before) => drop(put(table, key, before)),
            None => drop(table.remove(key)),
        }
    }
}
