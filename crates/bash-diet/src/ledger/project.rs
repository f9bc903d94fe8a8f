//! What counts as one project.

use std::path::{Path, PathBuf};

use crate::store::home;

/// The repository that holds `folder`, or else `folder`. A home kept under version control is not one project.
pub fn of(folder: &Path) -> PathBuf {
    let (folder, home) = (folder.canonicalize().unwrap_or_else(|_| folder.to_owned()), home::user());
    let root = folder.ancestors().take_while(|above| *above != home).find(|above| above.join(".git").exists());
    // JSON cannot hold a name that is not UTF-8.
    root.unwrap_or(&folder).to_string_lossy().into_owned().into()
}

/// The project in which a report is asked for.
pub fn current() -> PathBuf {
    of(&home::from_env("CLAUDE_PROJECT_DIR").or_else(|| std::env::current_dir().ok()).unwrap_or_default())
}

pub(super) fn key(project: &Path) -> &[u8] {
    project.as_os_str().as_encoded_bytes()
}
