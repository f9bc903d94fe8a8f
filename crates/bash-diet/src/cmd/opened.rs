//! `opened`: the mod or opencode's plugin tells of a Read or Grep that may have opened one of our logs.

use std::io;
use std::path::PathBuf;

use crate::ledger::entry::{Origin, Via};
use crate::ledger::{self, project, trips};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "ID")]
    session: String,
    /// The id of the tool call, which the transcripts have too
    #[arg(long, value_name = "ID")]
    call: String,
    #[arg(long, value_parser = ["Read", "Grep"])]
    tool: String,
    /// The length of the tool's result
    #[arg(long, value_name = "N")]
    chars: u64,
    /// The session's root [default: this folder]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    path: String,
}

pub fn run(args: Args) -> io::Result<()> {
    let project = args.project.map_or_else(project::current, |root| project::of(&root));
    let origin = Origin { time: ledger::now(), session: args.session, project };
    let via = if args.tool == "Grep" { Via::Grep } else { Via::Read };
    trips::record_opened(origin, &args.call, via, &args.path, args.chars)
}
