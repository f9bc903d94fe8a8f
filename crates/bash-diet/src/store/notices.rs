//! What the user is to be told once, and the model never. A shell call cannot reach the user, so it leaves word here.
//!
//! Each notice is one file in `notices/`: it holds the text while that waits, and is empty once it has been told.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use crate::sys::files::{self, sha256};
use crate::sys::home;

pub struct Notice {
    text: String,
    path: PathBuf,
}

impl Notice {
    /// The same text is news again on another `occasion`, such as a new content of the file that it is about.
    pub fn new(text: String, occasion: &str) -> Notice {
        Notice { path: folder().join(&sha256(format!("{occasion}{text}").as_bytes())[..24]), text }
    }

    /// None if it has been here before.
    fn create(&self) -> Option<File> {
        files::create_private_dirs(&folder()).ok()?;
        files::create_private(&self.path).ok()
    }
}

fn folder() -> PathBuf {
    home::dir().join("notices")
}

pub fn leave(notice: &Notice) {
    let _ = notice.create().map(|mut file| file.write_all(notice.text.as_bytes()));
}

pub fn count_as_told(notices: &[Notice]) {
    notices.iter().for_each(|notice| _ = notice.create());
}

/// The texts of those `found` that are news, then those that calls have left. They now count as told.
pub fn take(found: impl Iterator<Item = Notice>) -> Vec<String> {
    let mut texts: Vec<String> = found.filter(|notice| notice.create().is_some()).map(|notice| notice.text).collect();
    for waiting in files::entries(folder()) {
        let text = fs::read_to_string(&waiting).ok().filter(|text| !text.is_empty());
        texts.extend(text.filter(|_| fs::write(&waiting, "").is_ok()));
    }
    texts
}
