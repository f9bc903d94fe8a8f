//! Capture in place: as Claude Code's shell exits, the content of its output file becomes the result.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::os::unix::fs::OpenOptionsExt;
use std::time::Duration;

use super::task_files;
use crate::agents::claude;
use crate::call::masking;
use crate::call::{CHUNK, Call, Context, Ending, Masking, Purpose, Recording, Stream, finish};
use crate::sys::{ExitCode, home, signals};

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
    let command = claude::line::parse(&line.to_string_lossy())?.command;
    let project = home::from_env("CLAUDE_PROJECT_DIR");
    let context = Context::load(&claude::PROFILE, Purpose::Live, cwd.as_ref(), project.as_deref());
    let call = Call::new(context, || condense::Command::parse(&command));
    let (file, stdout) = (open_output_file()?, super::stdout_file().ok()?);
    signals::give_up_after(20 + file.metadata().ok()?.len() / 5_000_000);
    let size = mask(&call, &file, &stdout).ok()?;

    if call.stays_raw() {
        finish(&call, Ending::Unread(Some((status, size))));
        return None;
    }
    let mut recording = Recording::new(&call);
    io::copy(&mut BufReader::with_capacity(CHUNK, (&file).take(size)), &mut recording).ok()?;
    let _lock = task_files::keep_readers_waiting();
    let result = finish(&call, Ending::Recorded(&mut recording, status, None))?;
    task_files::note_result(&result, &mut recording);
    replace_content(&call, &file, &stdout, result.text.as_bytes(), &mut recording).ok()?;
    Some(ExitCode::SUCCESS)
}

/// Masks the file, and returns how much of it has been looked at. It is written only from its first secret on, and
/// never ahead of what has been read.
fn mask(call: &Call, mut file: &File, stdout: &File) -> io::Result<u64> {
    let size = file.metadata()?.len();
    let Some(mut masking) = Masking::for_call(call) else { return Ok(size) };
    let (mut chunk, mut ready, mut read, mut done) = (vec![0; CHUNK], Vec::new(), 0, 0);
    loop {
        // Once the file must be cut, what a daemon has added meanwhile has to move too.
        let end = size + if masking.has_changed() { LATE_READ_SIZE * LATE_READS as u64 } else { 0 };
        let count = file.take(end - read).read(&mut chunk)?;
        read += count as u64;
        ready.extend(if count > 0 { masking.push(Stream::Out, &chunk[..count]) } else { masking.finish(Stream::Out) });
        let room = if count > 0 { ready.len().min((read - done) as usize) } else { ready.len() };
        if masking.has_changed() {
            super::write_at(stdout, done, &ready[..room])?;
        }
        done += ready.drain(..room).len() as u64;
        if count == 0 {
            break;
        }
    }
    if done < read && file.metadata()?.len() > read {
        // A daemon writes on, and a cut would lose that.
        super::write_at(stdout, done, &b"\n".repeat((read - done) as usize))?;
    } else if done < read {
        stdout.set_len(done)?;
    }
    file.rewind().map(|()| done)
}

/// Opens the client's file for reading, and proves by device and inode that it is our stdout.
pub fn open_output_file() -> Option<File> {
    let path = claude::folders::output_file()?;
    let file = File::options().read(true).custom_flags(libc::O_NOFOLLOW).open(path).ok()?;
    (super::is_same_file(&file, io::stdout()) && file.metadata().ok()?.is_file()).then_some(file)
}

/// `file` has been read up to the end of `recording`. A daemon may still be appending to it.
///
/// What it adds is logged and copied behind the result before the cut, so that a kill at no point loses it. The file of
/// a daemon that never pauses is not cut at all, since one of its writes would probably meet the cut.
fn replace_content(
    call: &Call,
    file: &File,
    stdout: &File,
    result: &[u8],
    recording: &mut Recording,
) -> io::Result<()> {
    super::overwrite(stdout, 0, result, recording.head())?;
    if result.len() as u64 >= recording.len() {
        return Ok(());
    }
    let (mut late, mut shown_len) = (Vec::new(), 0);
    for _ in 0..LATE_READS {
        let (known, mut raw) = (late.len(), Vec::new());
        // Only what is appended between this read and the cut can be lost, so nothing else happens between them.
        if file.take(LATE_READ_SIZE).read_to_end(&mut raw)? == 0 {
            return stdout.set_len((result.len() + shown_len) as u64);
        }
        masking::chunks(call, raw.as_slice()).flatten().for_each(|masked| late.extend(masked));
        let log = recording.push(Stream::Out, &late[known..]).ok().and_then(|()| recording.keep_log());
        let notice = log
            .filter(|_| late.len() > LATE_SHOWN)
            .map(|log| format!("[a background process wrote {} more bytes: {}]\n", late.len(), log.display()));
        let shown = notice.as_ref().map_or(late.as_slice(), String::as_bytes);
        super::write_at(stdout, result.len() as u64, shown)?;
        shown_len = shown.len();
        std::thread::sleep(PAUSE);
    }
    Ok(())
}
