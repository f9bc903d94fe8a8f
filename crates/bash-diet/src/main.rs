//! The bash-diet binary: every side effect around the pure engine in `condense`.

mod agents;
mod call;
mod capture;
mod cmd;
mod ledger;
mod masking;
mod preamble;
mod recording;
mod report;
mod rules;
mod store;

use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    capture::signals::survive_file_size_limit();
    let args: Vec<OsString> = std::env::args_os().collect();
    capture::from_preamble(args.get(1..).unwrap_or_default()).unwrap_or_else(|| cmd::run(args))
}
