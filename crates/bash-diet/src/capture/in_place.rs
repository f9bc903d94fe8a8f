//! Capture in place: as Claude Code's shell exits, the content of its output file becomes the result.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::PathBuf;
use std::time::Duration;

use super::signals;
use crate::agents::{Agent, claude};
use crate::call::{Call, Way};
use crate::masking::Masking;
use crate::recording::{CHUNK, Recording, Stream};
use crate::runtime::ExitCode;
use crate::store::home;

/// How much of what a daemon wrote while we worked may follow the result. The log gets all of it.
const LATE_SHOWN: usize = 2_000;

/// Once a daemon has written, the cut waits until it has paused this long, but only for so many reads of this size.
const PAUSE: Duration = Duration::from_millis(1);
const LATE_READS: usize = 10;
const LATE_READ_SIZE: u64 = 256 << 10;

/// `in-place STATUS CWD LINE`, with the output file as stdout. Every early return leaves that file as it is.
pub fn run(args: &[OsString]) -> Option<ExitCode> {
    let [status, cwd, line] = args else { return None };
    let status = status.to_str()?.parse().ok()?;
    let command = condense::Command::parse(&claude::line::parse(&line.to_string_lossy())?.command);
    let call =
        Call::new(command, Agent::Claude, Way::InPlace, PathBuf::from(cwd), home::from_env("CLAUDE_PROJECT_DIR"));
    let file = open_output_file()?;
    mask(&call, &file).ok()?;
    let size = file.metadata().ok()?.len();
    signals::give_up_after(20 + size / 5_000_000);

    if call.stays_raw() {
        crate::ledger::record_raw(&call, Some((status, size)));
        return None;
    }
    let mut recording = Recording::new(&call);
    if !recording.push_all(&mut BufReader::with_capacity(CHUNK, (&file).take(size))).ok()? {
        return None;
    }
    let result = call.finish(&mut recording, status, None)?;
    replace_content(&file, result.text.as_bytes(), &mut recording).ok()?;
    Some(ExitCode::SUCCESS)
}

/// A command that lists secrets goes through the relay, unless asking for that failed. This is the second line.
fn mask(call: &Call, mut file: &File) -> io::Result<()> {
    let Some(mut masking) = Masking::for_call(call) else { return Ok(()) };
    let mut raw = Vec::new();
    let read = file.read_to_end(&mut raw);
    file.set_len(0)?;
    read?;
    file.write_all_at(&[masking.push(Stream::Out, &raw), masking.finish(Stream::Out)].concat(), 0)?;
    file.rewind()
}

/// Opens the client's file for reading too, and proves by device and inode that it is our stdout.
fn open_output_file() -> Option<File> {
    let path = claude::folders::output_file()?;
    let file = File::options().read(true).write(true).custom_flags(libc::O_NOFOLLOW).open(path).ok()?;
    (super::is_same_file(&file, io::stdout()) && file.metadata().ok()?.is_file()).then_some(file)
}

/// `file` has been read up to the end of `recording`. A daemon may still be appending to it.
///
/// What it adds is logged and copied behind the result before the cut, so that a kill at no point loses it. The file of
/// a daemon that never pauses is not cut at all, since one of its writes would probably meet the cut.
fn replace_content(file: &File, result: &[u8], recording: &mut Recording) -> io::Result<()> {
    super::overwrite(file, 0, result, recording.head())?;
    if result.len() as u64 >= recording.len() {
        return Ok(());
    }
    let (mut late, mut shown_len) = (Vec::new(), 0);
    for _ in 0..LATE_READS {
        let known = late.len();
        // Only what is appended between this read and the cut can be lost, so nothing else happens between them.
        if file.take(LATE_READ_SIZE).read_to_end(&mut late)? == 0 {
            return file.set_len((result.len() + shown_len) as u64);
        }
        let log = recording.push(Stream::Out, &late[known..]).ok().and_then(|()| recording.keep_log());
        let notice = log
            .filter(|_| late.len() > LATE_SHOWN)
            .map(|log| format!("[a background process wrote {} more bytes: {}]\n", late.len(), log.display()));
        let shown = notice.as_ref().map_or(late.as_slice(), String::as_bytes);
        file.write_all_at(shown, result.len() as u64)?;
        shown_len = shown.len();
        std::thread::sleep(PAUSE);
    }
    Ok(())
}
