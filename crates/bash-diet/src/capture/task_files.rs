//! A program that reads a background task's file must find the task's own output there, and not our result.
//!
//! So before it starts, a task that still runs is told to leave its file as it is, and the file of one that has ended
//! gets its output back. A shell cannot tell whether it runs in the background, so every result leaves a note for that.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use condense::Condensed;

use crate::agents::claude::{folders, tasks};
use crate::call::Recording;
use crate::store::logs;
use crate::sys::files;

/// Prepares the files that `text`, a command line or a path, may read.
pub fn make_exact(text: &str) {
    for path in tasks::named_in(text) {
        let _lock = lock(&path);
        tasks::mark_file_read(&path);
        let _ = restore(&path);
    }
}

/// Until the returned file is dropped, [`make_exact`] waits. So a reader comes before our look at the mark, or after
/// the rewrite.
pub fn keep_readers_waiting() -> Option<File> {
    lock(&folders::output_file()?)
}

/// Leaves a note on what `result` is about to replace in our stdout. Its first line has the result's size and the log's
/// name. If there is no log, the output follows.
pub fn note_result(result: &Condensed, recording: &mut Recording) -> Option<()> {
    let note = note_on(&folders::output_file()?)?;
    let folder = note.parent()?;
    files::create_private_dirs(folder).ok().filter(|()| is_ours(folder))?;
    // The client deletes the file of a call in the foreground once it has read it.
    for old in files::entries(folder.to_owned()).filter(|old| task_of(old).is_none_or(|task| !task.exists())) {
        let _ = fs::remove_file(old);
    }
    let (log, output) = if recording.keeps_log() || !recording.is_all_in_memory() {
        (recording.keep_log()?.file_name()?.to_str()?.to_owned(), [].as_slice())
    } else {
        (String::new(), recording.head())
    };
    let content = [format!("{} {log}\n", result.text.len()).as_bytes(), output].concat();
    let written = files::create_private(&note).ok()?.write_all(&content);
    written.inspect_err(|_| drop(fs::remove_file(&note))).ok()
}

fn restore(task: &Path) -> Option<()> {
    let path = note_on(task).filter(|note| note.parent().is_some_and(is_ours))?;
    let (mut note, mut file) = (BufReader::new(tasks::open(&path, false).ok()?), tasks::open(task, true).ok()?);
    let mut first_line = String::new();
    note.read_line(&mut first_line).ok()?;
    let (size, log) = first_line.strip_suffix('\n')?.split_once(' ').filter(|(_, log)| !log.contains('/'))?;
    let output: Box<dyn Read> = match log {
        "" => Box::new(note),
        log => Box::new(tasks::open(&path.ancestors().nth(2)?.join(log), false).ok()?),
    };

    let mut present = Vec::new();
    file.read_to_end(&mut present).ok()?;
    // What a daemon has added to the result stays.
    let later = present.get(size.parse().ok()?..)?;
    file.rewind().ok()?;
    if io::copy(&mut output.chain(later), &mut file).is_ok() {
        let _ = fs::remove_file(path);
    } else {
        file.rewind().and_then(|()| file.write_all(&present)).ok()?;
    }
    file.stream_position().and_then(|end| file.set_len(end)).ok()
}

fn lock(path: &Path) -> Option<File> {
    tasks::open(path, false).ok().filter(|file| file.lock().is_ok())
}

/// `PROJECT/bash-diet/tasks/SESSION.ID` for `PROJECT/SESSION/tasks/ID.output`.
fn note_on(task: &Path) -> Option<PathBuf> {
    let session = task.ancestors().nth(2)?;
    let name = format!("{}.{}", session.file_name()?.to_str()?, task.file_stem()?.to_str()?);
    Some(session.parent()?.join(logs::FOLDER).join("tasks").join(name))
}

fn task_of(note: &Path) -> Option<PathBuf> {
    let (session, id) = note.file_name()?.to_str()?.split_once('.')?;
    Some(note.ancestors().nth(3)?.join(session).join("tasks").join(format!("{id}.output")))
}

/// A command in the sandbox can plant links here, and we may be outside it.
fn is_ours(notes: &Path) -> bool {
    notes.ancestors().take(2).all(files::is_own_folder)
}
