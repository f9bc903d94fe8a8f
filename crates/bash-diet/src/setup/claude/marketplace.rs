//! Our plugin as installed from a marketplace. The client prefers it to the one that `install` writes, and reports
//! that one as an error.

use std::path::PathBuf;

use serde_json::Value;

use super::plugin;
use crate::setup::Findings;
use crate::sys::{files, home};

pub struct Plugin {
    /// As in `bash-diet@MARKETPLACE`.
    pub id: String,
    version: String,
    pub dir: PathBuf,
}

/// The plugin, if it is installed and enabled for all of the user's projects.
pub fn find() -> Option<Plugin> {
    let read = |path: &str| files::read_json::<Value>(&home::claude_dir().join(path)).ok();
    let (settings, record) = (read("settings.json")?, read("plugins/installed_plugins.json")?);
    let is_enabled = |id: &str| id.starts_with("bash-diet@") && settings["enabledPlugins"][id] == true;
    let (id, copies) = record["plugins"].as_object()?.iter().find(|(id, _)| is_enabled(id))?;
    let copy = copies.as_array()?.iter().find(|copy| copy["scope"] == "user")?;
    let (version, dir) = (copy["version"].as_str()?.into(), copy["installPath"].as_str()?.into());
    Some(Plugin { id: id.clone(), version, dir })
}

/// The plugin's part of `doctor`. Says whether there is such a plugin.
pub fn check(findings: &mut Findings) -> bool {
    let Some(Plugin { id, version, dir }) = find() else { return false };
    if version == env!("CARGO_PKG_VERSION") {
        findings.ok(format!("Claude Code plugin {id} in {}", dir.display()));
    } else {
        let fix = format!("upgrade the older of the two; for the plugin, run `claude plugin update {id}`");
        findings.warn(format!("the plugin is version {version}, this binary {}", env!("CARGO_PKG_VERSION")), &fix);
    }
    if plugin::dir().exists() {
        let what = format!("Claude Code does not load the second plugin in {}", plugin::dir().display());
        findings.warn(what, "run `bash-diet install`, which removes it");
    }
    true
}
