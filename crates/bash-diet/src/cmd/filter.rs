//! `filter`: stdin to stdout, as the result would be for Claude Code.

use std::ffi::OsString;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use crate::agents::Agent;
use crate::call::{self, Call, Way};
use crate::masking;
use crate::recording::{CHUNK, Recording};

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
    call::silence_panics();
    let cwd = args.cwd.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
    let line = args.command.to_string_lossy();
    let call = call::shielded(|| Call::new(condense::Command::parse(&line), Agent::Claude, Way::Filter, cwd, None));
    let mut input = BufReader::with_capacity(CHUNK, masking::reader(call.as_ref(), io::stdin().lock()));
    if let Some(call) = call.as_ref().filter(|_| args.explain) {
        let mut whole = Vec::new();
        input.read_to_end(&mut whole)?;
        return Ok(super::explain::run(call, args.exit, &whole)?);
    }
    let mut output = BufWriter::with_capacity(CHUNK, io::stdout().lock());

    if let Some(call) = call.filter(|call| !call.stays_raw()) {
        let mut recording = Recording::new(&call);
        let whole = recording.push_all(&mut input)?;
        match whole.then(|| call.finish(&mut recording, args.exit, None)).flatten() {
            Some(result) => output.write_all(result.text.as_bytes())?,
            None => {
                let mut written = Ok(());
                recording.replay(|piece| {
                    if written.is_ok() {
                        written = output.write_all(piece.bytes);
                    }
                })?;
                written?;
            }
        }
    }
    // Whatever was not recorded passes as it is.
    io::copy(&mut input, &mut output)?;
    Ok(output.flush()?)
}
