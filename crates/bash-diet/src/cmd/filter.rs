//! `filter`: stdin to stdout, as the result would be for Claude Code.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::mem::replace;
use std::path::PathBuf;

use crate::agents::claude;
use crate::call::{CHUNK, Call, Context, Ending, Purpose, Recording, Stream, finish, masking};
use crate::sys::silence_panics;

#[derive(clap::Args)]
pub struct Args {
    /// The command line that printed the input
    #[arg(long, value_name = "LINE", default_value = "", allow_hyphen_values = true)]
    command: OsString,
    /// Its exit status
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    exit: i32,
    /// The folder in which it ran [default: this one]
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// Say which rule or recogniser takes which lines
    #[arg(long)]
    explain: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    silence_panics();
    let cwd = args.cwd.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let line = args.command.to_string_lossy();
    let call =
        Call::new(Context::load(&claude::PROFILE, Purpose::Replay, &cwd, None), || condense::Command::parse(&line));
    let mut chunks = masking::chunks(&call, io::stdin().lock());
    if args.explain {
        return Ok(super::explain::run(&call, args.exit, &chunks.collect::<io::Result<Vec<_>>>()?.concat())?);
    }
    let (mut output, mut recording) = (BufWriter::with_capacity(CHUNK, io::stdout().lock()), Recording::new(&call));
    let mut is_recorded = |chunk: &Vec<u8>| !call.stays_raw() && recording.push(Stream::Out, chunk).is_ok();
    let unrecorded = chunks.find(|chunk| !chunk.as_ref().is_ok_and(&mut is_recorded));
    let mut written = Ok(());
    match unrecorded.is_none().then(|| finish(&call, Ending::Recorded(&mut recording, args.exit, None))).flatten() {
        Some(result) => written = output.write_all(result.text.as_bytes()),
        None => recording
            .replay(|piece| written = replace(&mut written, Ok(())).and_then(|()| output.write_all(piece.bytes)))?,
    }
    written?;
    unrecorded.into_iter().chain(chunks).try_for_each(|chunk| output.write_all(&chunk?))?;
    Ok(output.flush()?)
}
