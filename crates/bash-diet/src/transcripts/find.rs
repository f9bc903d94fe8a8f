//! Where Claude Code keeps transcripts: `projects/PROJECT/SESSION.jsonl`, and below `SESSION/subagents/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::line::{self, Line, Record};
use super::lines::Lines;
use crate::sys::files;

/// The client cuts a project's folder name here, and adds a hash.
const NAME_CHARS: usize = 200;

#[derive(Clone)]
pub struct Transcript {
    pub path: PathBuf,
    pub session: String,
    /// `projects/PROJECT/SESSION`, which holds its subagents and the outputs that the client saved.
    pub session_dir: PathBuf,
    pub size: u64,
    pub modified: SystemTime,
}

impl Transcript {
    pub fn is_main(&self) -> bool {
        !self.path.starts_with(&self.session_dir)
    }

    /// The folder in which its first message was written.
    pub fn first_cwd(&self) -> Option<PathBuf> {
        self.first(|record| Some(record.cwd?.into_owned().into()))
    }

    pub fn started(&self) -> Option<jiff::Timestamp> {
        self.first(|record| record.time)
    }

    pub fn has_request(&self) -> bool {
        self.first(|record| record.response.map(drop)).is_some()
    }

    fn first<T>(&self, pick: impl Fn(Record) -> Option<T>) -> Option<T> {
        let mut lines = Lines::open(&self.path, 0).ok()?;
        loop {
            if let Line::Record(record) = line::parse(lines.read().ok()??)
                && let Some(found) = pick(*record)
            {
                return Some(found);
            }
        }
    }
}

/// The transcripts below `projects`, oldest first; with `root`, those of sessions started in or below that folder.
pub fn find(projects: &Path, root: Option<&Path>) -> Vec<Transcript> {
    let mut found = Vec::new();
    for folder in files::entries(projects.to_owned()) {
        let (name, wanted) = (name_of(&folder), root.map(folder_name).unwrap_or_default());
        if name.starts_with(&wanted[..wanted.len().min(NAME_CHARS)]) {
            let transcripts = in_project(&folder);
            // `/src/app/web` and `/src/app-web` have the same name.
            let is_below =
                |root| transcripts.iter().find_map(Transcript::first_cwd).is_some_and(|cwd| cwd.starts_with(root));
            if name == wanted || root.is_none_or(is_below) {
                found.extend(transcripts);
            }
        }
    }
    // A subagent's own file is more complete than the copy in its session's, so it should be met first.
    found.sort_by(|one, other| {
        (one.modified, one.is_main(), &one.path).cmp(&(other.modified, other.is_main(), &other.path))
    });
    found
}

fn in_project(folder: &Path) -> Vec<Transcript> {
    let mut found = Vec::new();
    for child in files::entries(folder.to_owned()) {
        let session_dir = child.with_extension("");
        let mut waiting = vec![if child == session_dir { child.join("subagents") } else { child }];
        while let Some(path) = waiting.pop() {
            let Ok(file) = path.symlink_metadata() else { continue };
            if file.is_dir() {
                waiting.extend(files::entries(path));
            } else if path.extension().is_some_and(|end| end == "jsonl")
                && let Some(file) = path.metadata().ok().filter(fs::Metadata::is_file)
            {
                let (session, modified) = (name_of(&session_dir), file.modified().unwrap_or(SystemTime::UNIX_EPOCH));
                found.push(Transcript { path, session, session_dir: session_dir.clone(), size: file.len(), modified });
            }
        }
    }
    found
}

/// The client writes a dash for each UTF-16 unit that is no ASCII letter or digit.
fn folder_name(root: &Path) -> String {
    let spell = |unit| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    root.to_string_lossy().encode_utf16().map(spell).collect()
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
