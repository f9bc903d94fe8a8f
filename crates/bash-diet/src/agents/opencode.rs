//! opencode: a plugin file whose `shell.env` hook points each call's shell at the preamble. It also tells
//! the ledger when a file tool opens a log.

use std::path::PathBuf;

use anyhow::ensure;

use super::{NOTE, startup};
use crate::cmd::doctor::Findings;
use crate::preamble::Shell;
use crate::store::installed::{self, Installed};
use crate::store::{files, home};

const SOURCE: &str = include_str!("opencode.js");

fn plugin_path() -> PathBuf {
    let config = home::from_env("XDG_CONFIG_HOME").unwrap_or_else(|| home::user().join(".config"));
    config.join("opencode/plugins/bash-diet.js")
}

fn plugin() -> anyhow::Result<String> {
    let settings = serde_json::json!({
        "bashEnv": startup::bash_env()?, "zdotdir": startup::zdotdir()?, "binary": home::binary(), "note": NOTE,
    });
    Ok(SOURCE.replace("\"@SETTINGS@\"", &settings.to_string()))
}

fn is_ours(text: &str) -> bool {
    text.lines().next() == SOURCE.lines().next()
}

/// opencode lets the model read below this folder without asking.
pub fn readable_folder() -> PathBuf {
    home::temp().join("opencode")
}

pub fn install(installed: &mut Installed) -> anyhow::Result<()> {
    let path = plugin_path();
    let is_free = files::read_text(&path)?.is_none_or(|text| is_ours(&text));
    ensure!(is_free, "{} is not ours; move it away and run this again", path.display());
    installed.write(&path, plugin()?, 0o644)?;
    println!("Wrote the opencode plugin to {}", path.display());
    println!("New opencode sessions now get condensed shell output.");
    Ok(())
}

pub fn uninstall() -> anyhow::Result<()> {
    let path = plugin_path();
    if files::read_text(&path)?.is_some_and(|text| is_ours(&text)) && installed::remove(&path)? {
        println!("Removed {}", path.display());
    }
    Ok(())
}

pub fn check(findings: &mut Findings) {
    let (path, fix) = (plugin_path(), "run `bash-diet install opencode`");
    if files::read_text(&path).ok().flatten().is_some_and(|found| plugin().is_ok_and(|plugin| plugin == found)) {
        findings.ok(format!("opencode plugin in {}", path.display()));
    } else {
        findings.fail(format!("{} is missing or from another version", path.display()), fix);
    }
    let marker = format!("doctor/{}", std::process::id());
    startup::check("opencode", ("BASH_DIET_OPENCODE", &marker), &Shell::ALL, fix, findings);
}
