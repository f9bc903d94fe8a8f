//! Claude Code. Most of what is relied on here is undocumented, so each shape is checked before it is used.

pub mod doctor;
pub mod folders;
pub mod hook;
pub mod limits;
pub mod line;
pub mod marketplace;
pub mod plugin;
pub mod tasks;

use std::path::{Path, PathBuf};

use crate::store::home;

/// The client's settings files for a project, the one that wins first.
fn settings_files(project: &Path) -> [PathBuf; 4] {
    let managed =
        if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };
    [
        Path::new(managed).join("managed-settings.json"),
        project.join(".claude/settings.local.json"),
        project.join(".claude/settings.json"),
        home::claude_dir().join("settings.json"),
    ]
}
