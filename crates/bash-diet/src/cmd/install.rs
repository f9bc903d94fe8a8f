//! `install` and `uninstall`: the binary and preambles that all agents share, then each agent's own part.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use anyhow::Context;
use clap::ValueEnum;

use crate::agents::Agent;
use crate::preamble;
use crate::store::installed::{self, Installed};
use crate::store::{home, logs};

pub fn install(agent: Agent) -> anyhow::Result<()> {
    let mut installed = Installed::load()?;
    let outcome = install_shared(&mut installed).and_then(|()| agent.install(&mut installed));
    if outcome.is_ok() {
        installed.agents.entry(agent.name().to_owned()).or_default();
        link_onto_path();
    } else if installed.agents.is_empty() {
        let _ = remove_shared();
    }
    outcome.and(installed.tidy())
}

pub fn uninstall(only: Option<Agent>) -> anyhow::Result<()> {
    let mut installed = Installed::load()?;
    let was_installed = only.map_or(!installed.agents.is_empty(), |agent| installed.agents.contains_key(agent.name()));
    let agents = Agent::value_variants().iter().filter(|agent| only.is_none_or(|only| only == **agent));
    let outcome = agents.into_iter().try_for_each(|agent| {
        agent.uninstall(&mut installed)?;
        installed.agents.remove(agent.name());
        anyhow::Ok(())
    });
    let none_is_left = installed.agents.is_empty();
    if none_is_left && remove_shared()? {
        println!("Removed {} and the preambles", home::binary().display());
    } else if !was_installed {
        println!("bash-diet is not installed{}.", only.map_or(String::new(), |agent| format!(" for {}", agent.name())));
    }
    outcome.and(installed.tidy())?;
    if was_installed && home::dir().exists() {
        println!("Your settings, rules and ledger stay in {}", home::dir().display());
    }
    if was_installed && none_is_left {
        let folders: BTreeSet<_> = logs::all().iter().filter_map(|log| Some(log.path.parent()?.to_owned())).collect();
        folders.iter().for_each(|folder| println!("Logs of past output stay in {}", folder.display()));
    }
    Ok(())
}

/// Agents run a copy of this binary, so that they depend neither on a checkout nor on PATH.
fn install_shared(installed: &mut Installed) -> anyhow::Result<()> {
    let binary = home::binary();
    let verb = if binary.exists() { "Updated" } else { "Copied" };
    let content = std::env::current_exe().and_then(fs::read).context("cannot read this binary")?;
    // The marketplace's plugin leaves a link here, which would pass for an equal copy.
    if binary.is_symlink() {
        installed::remove(&binary)?;
    }
    installed.write(&binary, content, 0o755)?;
    preamble::install(&binary).with_context(|| format!("cannot write to {}", home::shell_dir().display()))?;
    println!("{verb} {} (version {})", binary.display(), env!("CARGO_PKG_VERSION"));
    Ok(())
}

fn remove_shared() -> anyhow::Result<bool> {
    if fs::read_link(link()).is_ok_and(|target| target == home::binary()) {
        installed::remove(&link())?;
    }
    installed::remove(&home::shell_dir())?;
    installed::remove(&home::binary())
}

fn link() -> PathBuf {
    home::user().join(".local/bin/bash-diet")
}

/// For the user's sake only. It needs `~/.local/bin` to exist, and never replaces anything.
fn link_onto_path() {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path = || std::env::split_paths(&path).any(|folder| folder.join("bash-diet").exists());
    if !is_on_path() && std::os::unix::fs::symlink(home::binary(), link()).is_ok() {
        println!("Linked {}", link().display());
    }
    let name = if is_on_path() { "bash-diet".to_owned() } else { preamble::quote(&home::binary()) };
    println!("Check it with: {name} doctor");
}
