//! Puts the shell calls of past sessions through the engine. No command is run and no log is written.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::transcripts::Transcript;
use crate::transcripts::usage::Context;
use crate::transcripts::{Event, Place, ToolResult};
use condense::{Command, Credit, Delivery, Options};
use serde::Serialize;

use super::used::{Survival, Watch};
use crate::agents::claude;
use crate::call::{self, Purpose, SMALL};
use crate::ledger::chars;
use crate::sys::shielded;

/// As long as a real one, since every result that names a log pays for its path.
const LOG_PATH: &str = "/tmp/claude-1000/-home-user-projects-example/bash-diet/000000.log";

/// A saved output that is larger counts as it was delivered, which keeps memory flat.
const MAX_SAVED_OUTPUT: u64 = 8 << 20;

/// Subagents whose messages one file interleaves. Each holds half a megabyte.
const MAX_WATCHES: usize = 32;

const SMALL_OUTPUT: &str = "(small output)";
const EXACT: &str = "(file reads, kept exact)";
const UNRECOGNISED: &str = "(not recognised)";
const CUT: &str = "(cut by the client)";
const CONDENSED: &str = "(already condensed)";
const EXCLUDED: &str = "(excluded or raw)";
const NOT_RUN: &str = "(denied or stopped)";

#[derive(Clone, Copy, Default, Serialize)]
pub struct Tally {
    pub calls: u64,
    /// As the model read them.
    pub chars_before: u64,
    pub chars_after: u64,
}

#[derive(Default)]
pub struct Replay {
    pub all: Tally,
    pub by_recogniser: BTreeMap<String, Tally>,
    /// By program and subcommand.
    pub unrecognised: BTreeMap<String, Tally>,
    pub survival: Survival,
    pub savings: Vec<Saving>,
    /// Whether to find the recogniser of output that stays as it is, which takes a second pass over it.
    names_owners: bool,
    /// The most recently active last.
    watches: Vec<(Context, Watch)>,
    /// The settings and rules of the project that is being read, and its folder among the transcripts.
    project: Option<(PathBuf, call::Context)>,
}

pub struct Saving {
    pub place: Place,
    pub chars: i64,
    /// The request that made the call.
    pub request: Option<usize>,
}

/// Who answers for an output, and what the model would have read instead.
struct Verdict {
    owner: String,
    result: Option<String>,
    is_unrecognised: bool,
}

impl Tally {
    pub fn plus(self, other: Tally) -> Tally {
        let (chars_before, chars_after) =
            (self.chars_before + other.chars_before, self.chars_after + other.chars_after);
        Tally { calls: self.calls + other.calls, chars_before, chars_after }
    }

    pub fn saved(&self) -> i64 {
        self.chars_before as i64 - self.chars_after as i64
    }
}

impl Replay {
    pub fn naming_owners() -> Replay {
        Replay { names_owners: true, ..Replay::default() }
    }

    pub fn visit(&mut self, transcript: &Transcript, place: Place, event: Event) {
        let known = self.watches.iter().rposition(|(context, _)| *context == place.context);
        let mut watch = known.map(|at| self.watches.remove(at).1).unwrap_or_default();
        match event {
            Event::End => return,
            Event::Text(_, text) => watch.text(text),
            Event::Call(call, input) => watch.call(input, call.request, &mut self.survival),
            Event::Result(result) if result.call.command.is_none() => watch.text(result.text),
            Event::Result(result) => {
                watch.output(result.text, self.shell_call(transcript, place, result), result.call.request)
            }
            _ => {}
        }
        if self.watches.len() == MAX_WATCHES {
            self.watches.remove(0);
        }
        self.watches.push((place.context, watch));
    }

    fn shell_call(&mut self, transcript: &Transcript, place: Place, result: &ToolResult) -> Option<String> {
        let (names_owners, context, mut command) = (self.names_owners, self.context_of(transcript), None);
        let (verdict, output) = match result.shell_output() {
            Some((_, output)) if output.len() < SMALL && context.rules.is_empty() => (unchanged(SMALL_OUTPUT), output),
            Some((status, output)) => {
                let verdict = shielded(|| {
                    let command = command.insert(Command::parse(result.call.command.as_deref().unwrap_or_default()));
                    let options = context.options(result.call.cwd.as_deref());
                    judge(context, command, &options, status, output, transcript, names_owners)
                });
                (verdict.unwrap_or_else(|| unchanged(UNRECOGNISED)), output)
            }
            None => (unchanged(NOT_RUN), result.text),
        };
        let summary = command.filter(|_| verdict.is_unrecognised).map(|command| command.summary());
        let before = result.text.chars().count() as u64;
        let saved =
            verdict.result.as_ref().map_or(0, |text| chars(output.as_bytes()) as i64 - chars(text.as_bytes()) as i64);
        let unrecognised = summary.map(|summary| self.unrecognised.entry(summary).or_default());
        for tally in
            [&mut self.all, self.by_recogniser.entry(verdict.owner).or_default()].into_iter().chain(unrecognised)
        {
            *tally =
                tally.plus(Tally { calls: 1, chars_before: before, chars_after: before.saturating_add_signed(-saved) });
        }
        self.savings.extend((saved != 0).then_some(Saving { place, chars: saved, request: result.call.request }));
        verdict.result
    }

    fn context_of(&mut self, transcript: &Transcript) -> &call::Context {
        let folder = transcript.session_dir.parent().unwrap_or(Path::new(""));
        self.project.take_if(|(known, _)| known != folder);
        let load = || {
            let root = transcript.first_cwd().unwrap_or_default();
            (folder.to_owned(), call::Context::load(&claude::PROFILE, Purpose::Replay, &root, None))
        };
        &self.project.get_or_insert_with(load).1
    }
}

fn unchanged(owner: &str) -> Verdict {
    Verdict { owner: owner.to_owned(), result: None, is_unrecognised: owner == UNRECOGNISED }
}

fn judge(
    context: &call::Context,
    command: &Command,
    options: &Options,
    status: i32,
    delivered: &str,
    transcript: &Transcript,
    names_owners: bool,
) -> Verdict {
    let saved = saved_output(delivered, transcript);
    if condense::is_result(delivered.as_bytes()) {
        return unchanged(CONDENSED);
    } else if command.wants_raw() || context.settings.as_ref().is_some_and(|it| it.is_excluded(command)) {
        return unchanged(EXCLUDED);
    } else if saved.is_none() && was_cut(delivered) {
        return unchanged(CUT);
    }
    let output = saved.as_deref().unwrap_or(delivered.as_bytes());
    let mut delivery = Delivery { log_path: Some(LOG_PATH), ..context.delivery(command, status, output) };
    // Whatever the limits are today, the client of that day delivered this much.
    delivery.limits.whole = delivery.limits.whole.max(delivery.limits.size(delivered));
    let owner = || names_owners.then(|| main_owner(command, options, output)).flatten();
    match condense::condense(command, options, output, &delivery) {
        Some(result) => {
            let is_generic = matches!(result.credit, Credit::Fold | Credit::Regroup) && !command.wants_exact();
            let is_unrecognised = is_generic && owner().is_none();
            Verdict { owner: result.credit.to_string(), result: Some(result.text), is_unrecognised }
        }
        None if output.len() < SMALL => unchanged(SMALL_OUTPUT),
        None if command.wants_exact() => unchanged(EXACT),
        None => unchanged(owner().as_deref().unwrap_or(UNRECOGNISED)),
    }
}

/// The recogniser with the most lines, unless the unclaimed ones are more.
fn main_owner(command: &Command, options: &Options, output: &[u8]) -> Option<String> {
    let mut lines: BTreeMap<Option<Credit>, u64> = BTreeMap::new();
    for claim in condense::explain(command, options, output) {
        *lines.entry(claim.owner).or_default() += claim.last + 1 - claim.first;
    }
    lines.into_iter().max_by_key(|(_, count)| *count)?.0.map(String::from)
}

fn was_cut(text: &str) -> bool {
    let is_gap = |line: &str| line.starts_with("... [") && line.ends_with(" truncated] ...");
    text.starts_with("<persisted-output>") || (text.contains(" truncated] ...") && text.lines().any(is_gap))
}

/// The whole output behind a preview. Only the session's own folder is looked in, whatever path the text names.
fn saved_output(preview: &str, transcript: &Transcript) -> Option<Vec<u8>> {
    let (_, path) = preview.strip_prefix("<persisted-output>\n")?.lines().next()?.split_once("saved to: ")?;
    let path = transcript.session_dir.join("tool-results").join(Path::new(path).file_name()?);
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_SAVED_OUTPUT)?;
    let mut output = Vec::new();
    File::open(path).ok()?.read_to_end(&mut output).ok()?;
    Some(output)
}
