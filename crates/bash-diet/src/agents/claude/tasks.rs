//! A background task whose live file the agent has read keeps that file as it is, so that the agent's offsets hold.
//!
//! The mark is the owner's execute bit on the file itself. It goes when the file goes, and a call in the sandbox,
//! which cannot name its output file, still sees it on stdout.

use std::fs::{File, Permissions};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{FileType, Mode};

use super::folders::is_output_file;

const MARK: u32 = 0o100;

/// Marks each task's file that `text` names: a path, or a command line.
pub fn mark_read(text: &str) {
    let words = text.split(|c: char| c.is_whitespace() || "'\";|&<>()=".contains(c));
    let paths = [text].into_iter().chain(text.split(['\'', '"'])).chain(words).map(Path::new);
    for path in paths.filter(|path| path.is_absolute() && is_output_file(path)) {
        let _ =
            File::options().read(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK).open(path).and_then(|file| {
                file.set_permissions(Permissions::from_mode(file.metadata()?.permissions().mode() | MARK))
            });
    }
}

/// Whether our stdout is a file with the mark.
pub fn stdout_was_read() -> bool {
    let is_marked = |found: rustix::fs::Stat| {
        // Some file systems give every file all three bits.
        let executes = Mode::from_raw_mode(found.st_mode) & (Mode::XUSR | Mode::XGRP | Mode::XOTH);
        FileType::from_raw_mode(found.st_mode).is_file() && executes == Mode::XUSR
    };
    rustix::fs::fstat(std::io::stdout()).is_ok_and(is_marked)
}
