//! The user's settings: `settings.json` in our folder.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{files, home};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    version: u32,
    /// Unknown output longer than this is folded, even if the client would deliver it whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    fold_at: Option<usize>,
    /// Keys of other releases, which must survive a save.
    #[serde(flatten)]
    others: serde_json::Map<String, serde_json::Value>,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings { version: VERSION, fold_at: None, others: serde_json::Map::new() }
    }
}

impl Settings {
    pub fn path() -> PathBuf {
        home::dir().join("settings.json")
    }

    pub fn load() -> anyhow::Result<Settings> {
        files::read_json(&Settings::path())
    }

    /// `BASH_DIET_FOLD_AT` if it holds a number, else the setting. Zero means no threshold of the user's own.
    pub fn fold_at(&self) -> Option<usize> {
        fold_at_from_env().and_then(Result::ok).or(self.fold_at).filter(|size| *size > 0)
    }
}

pub fn fold_at_from_env() -> Option<Result<usize, std::num::ParseIntError>> {
    std::env::var("BASH_DIET_FOLD_AT").ok().filter(|value| !value.is_empty()).map(|value| value.trim().parse())
}
