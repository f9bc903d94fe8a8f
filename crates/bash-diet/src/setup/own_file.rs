//! A file that is all ours, in a folder from which an agent loads plugins, hooks or instructions.

use std::path::PathBuf;

use anyhow::ensure;

use super::Findings;
use crate::store::{Installed, installed};
use crate::sys::files;

pub struct OwnFile {
    pub path: PathBuf,
    pub content: String,
    /// Text that each version of the file holds, and a user's file of the same name does not.
    pub signature: &'static str,
}

impl OwnFile {
    /// The note to the model, as Markdown.
    pub fn note(path: PathBuf, text: &str) -> OwnFile {
        let signature = "<!-- by bash-diet install -->";
        OwnFile { path, content: format!("{signature}\n{text}\n"), signature }
    }

    /// Whether some version of it is there.
    pub fn is_in_place(&self) -> bool {
        self.present().is_ok_and(|text| text.is_some_and(|text| text.contains(self.signature)))
    }

    pub fn remove(&self) -> anyhow::Result<()> {
        if self.is_in_place() && installed::remove(&self.path)? {
            println!("Removed {}", self.path.display());
        }
        Ok(())
    }

    pub fn check(&self, fix: &str, findings: &mut Findings) {
        if self.present().is_ok_and(|text| text.as_ref() == Some(&self.content)) {
            findings.ok(format!("{} is up to date", self.path.display()));
        } else {
            findings.fail(format!("{} is missing or from another version", self.path.display()), fix);
        }
    }

    fn present(&self) -> anyhow::Result<Option<String>> {
        files::read_text(&self.path)
    }
}

/// Writes all of `files`, or none if a user's file has the name of one.
pub fn write(files: &[OwnFile], installed: &mut Installed) -> anyhow::Result<()> {
    for file in files {
        let is_free = file.present()?.is_none_or(|text| text.contains(file.signature));
        ensure!(is_free, "{} is not ours; move it away and run this again", file.path.display());
    }
    for file in files {
        installed.write(&file.path, &file.content, 0o644)?;
        println!("Wrote {}", file.path.display());
    }
    Ok(())
}
