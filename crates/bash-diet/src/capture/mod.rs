//! The two ways of getting at a command's output, and the entry points through which the preambles reach them.

mod in_place;
pub mod relay;
mod route;
pub mod signals;

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use crate::call::{shielded, silence_panics};
use crate::runtime::ExitCode;

/// Runs the subcommand if it is one that only preambles call. These are on an agent's path, so they skip the parser
/// of the command line and never print an error.
pub fn from_preamble(args: &[OsString]) -> Option<ExitCode> {
    let (name, args) = args.split_first()?;
    let subcommand: fn(&[OsString]) -> Option<ExitCode> = match name.to_str()? {
        "in-place" => in_place::run,
        "needs-relay" => route::needs_relay,
        "relay" => route::relay,
        _ => return None,
    };
    silence_panics();
    Some(shielded(|| subcommand(args)).flatten().unwrap_or(ExitCode::FAILURE))
}

/// Writes `result` over the output that begins at `start`, whose first bytes are `original`. The caller cuts the rest.
///
/// In this order the file is never empty and needs no new space: a kill between the steps leaves the result followed
/// by the end of the raw output.
fn overwrite(file: &File, start: u64, result: &[u8], original: &[u8]) -> io::Result<()> {
    file.write_all_at(result, start).inspect_err(|_| {
        let _ = file.write_all_at(&original[..result.len().min(original.len())], start);
    })
}

fn is_same_file(one: impl AsFd, other: impl AsFd) -> bool {
    let identity = |file: BorrowedFd| rustix::fs::fstat(file).ok().map(|found| (found.st_dev, found.st_ino));
    identity(one.as_fd()).is_some_and(|one| Some(one) == identity(other.as_fd()))
}

/// None unless stdout is a regular file.
fn size_of_stdout() -> Option<u64> {
    let found = rustix::fs::fstat(io::stdout()).ok()?;
    rustix::fs::FileType::from_raw_mode(found.st_mode).is_file().then_some(found.st_size as u64)
}
