//! The user's settings: `settings.json` in our folder.

use std::path::PathBuf;

use anyhow::Context;
use condense::Command;
use condense::rules::Exclude;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use serde::Deserialize;

use super::notices::{self, Notice};
use super::{files, home};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(default)]
pub struct Settings {
    pub enabled: bool,
    pub excludes: Vec<String>,
    pub mask_secrets: bool,
    /// Unknown output longer than this is folded, even if the client would deliver it whole.
    fold_at: Option<usize>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { enabled: true, excludes: Vec::new(), mask_secrets: true, fold_at: None }
    }
}

impl Settings {
    pub fn path() -> PathBuf {
        home::dir().join("settings.json")
    }

    pub fn load() -> anyhow::Result<Settings> {
        files::read_json(&Settings::path())
    }

    /// Gives one key a new value, and returns the settings from before. Comments and other keys stay as they are.
    pub fn change(
        key: &str,
        value: impl FnOnce(&Settings) -> anyhow::Result<CstInputValue>,
    ) -> anyhow::Result<Settings> {
        let _lock = files::lock_folder(&home::dir())?;
        let settings = Settings::load()?;
        let value = value(&settings)?;
        // The file may be a link into the user's dotfiles.
        let path = Settings::path().canonicalize().unwrap_or_else(|_| Settings::path());
        let text = files::read_text(&path)?.unwrap_or_default();
        let root = CstRootNode::parse(text.trim_start_matches('\u{feff}'), &Default::default())?;
        let object = root.object_value_or_set();
        if object.get("version").is_none() {
            object.append("version", VERSION.into());
        }
        match object.get(key) {
            Some(entry) => entry.set_value(value),
            None => _ = object.append(key, value),
        }
        files::replace(&path, root.to_string(), 0o600).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(settings)
    }

    /// An exclude whose regex runs away counts as a match, since raw output is the safe side.
    pub fn is_excluded(&self, command: &Command) -> bool {
        self.excludes.iter().any(|text| {
            Exclude::new(text).matches(command, crate::rules::deadline).unwrap_or_else(|| {
                notices::leave(&Notice::new(format!("the exclude `{text}` took too long, so a call stayed raw"), ""));
                true
            })
        })
    }

    pub fn mistakes(&self) -> Vec<String> {
        let mistake =
            |text| Some(format!("{}, exclude `{text}`: {}", Settings::path().display(), Exclude::new(text).fault()?));
        self.excludes.iter().map(String::as_str).filter_map(mistake).collect()
    }

    /// `BASH_DIET_FOLD_AT` if it holds a number, else the setting. Zero means no threshold of the user's own.
    pub fn fold_at(&self) -> Option<usize> {
        fold_at_from_env().and_then(Result::ok).or(self.fold_at).filter(|size| *size > 0)
    }
}

pub fn fold_at_from_env() -> Option<Result<usize, std::num::ParseIntError>> {
    std::env::var("BASH_DIET_FOLD_AT").ok().filter(|value| !value.is_empty()).map(|value| value.trim().parse())
}
