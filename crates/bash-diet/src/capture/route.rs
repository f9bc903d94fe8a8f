//! Chooses the way of capture, where that is too fine a matter for a shell pattern.

use std::ffi::{OsStr, OsString};
use std::io::{IsTerminal, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use condense::Command;
use condense::mask::has_cue;

use super::hand_over::{self, Place, Saved, StartUp};
use super::preamble::{self, Shell};
use super::relay::{self, Program, Show, may_list_secrets};
use super::{in_place, task_files};
use crate::agents::{Profile, Streams, claude};
use crate::call::{Call, Context, Ending, Purpose, finish};
use crate::sys::ExitCode;

/// Brings the shell's line to the relay. Among its arguments, the command's own `pkill -f` would match it.
const LINE_VARIABLE: &str = "BASH_DIET_LINE";

/// Brings the real line, if the shell's only evaluates the variable in which Claude Code has hidden it.
const HIDDEN_LINE_VARIABLE: &str = "BASH_DIET_HIDDEN_LINE";

/// A longer command is mostly the text of a file or a message.
const LONG_COMMAND: usize = 2_000;

/// The answers of `way` that start no relay.
const IN_PLACE: &str = "";
const NO_CAPTURE: &str = "__bash_diet_way=";

/// A shell's line, and what it says of the call.
struct Request<'a> {
    agent: &'static Profile,
    /// As the model wrote it.
    command: String,
    project: &'a Path,
}

impl<'a> Request<'a> {
    fn new(line: &OsStr, project: &'a OsStr) -> Request<'a> {
        let line = line.to_string_lossy();
        let agent = if claude::line::parse(&line).is_some() { &claude::PROFILE } else { Profile::current() };
        let command = (agent.command_in)(&line).unwrap_or_else(|| line.into_owned());
        Request { agent, command, project: project.as_ref() }
    }

    /// None if our stdout is not the agent's own, or is a terminal that is not ours to stand in front of.
    fn call(&self) -> Option<Call> {
        let parse = || Command::parse(&self.command);
        // If the agent reads pipes, a file is a redirection by some shell between it and this one.
        let reads_pipes = matches!(self.agent.streams, Streams::Pipes | Streams::PipesOrTerminal);
        // Unless every command gets a terminal, one belongs to a person, or to a model that wants to type.
        let is_interactive = std::io::stdout().is_terminal() && self.agent.streams != Streams::PipesOrTerminal;
        if reads_pipes && super::size_of_stdout().is_some() {
            return None;
        }
        let cwd = std::env::current_dir().unwrap_or_default();
        let call = Call::new(Context::load(self.agent, Purpose::Live, &cwd, Some(self.project)), parse);
        (!is_interactive || may_list_secrets(&call.command)).then_some(call)
    }
}

/// `way PROJECT HINT HOOK SHELL FILE INNER LINES LINE`, with the shell's stdout as stdin: prints the code that the preamble
/// runs next. `ask.sh` gives the arguments.
pub fn way(args: &[OsString]) -> Option<ExitCode> {
    let [project, hint, hook, shell, file, inner, lines, line] = args else { return None };
    let mut answer = super::stdout_file().ok()?;
    rustix::stdio::dup2_stdout(std::io::stdin()).ok()?;

    let shell = Shell::ALL.into_iter().find(|known| shell == known.name())?;
    let place = if !hook.is_empty() && claude::line::after_our_hook(line.as_bytes()).is_some() {
        Place::Line
    } else {
        // A 0 stands for the start-up file itself.
        let lines = lines.to_str()?.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).filter(|line| *line > 0);
        Place::File(StartUp { path: file.as_ref(), inner: inner.as_ref(), lines: lines.collect() })
    };
    let request = Request::new(line, project);
    let start_relay = |otherwise| start_relay(&request, shell, &place, otherwise).unwrap_or(NO_CAPTURE.into());
    let code = match claude::line::parse(&line.to_string_lossy()) {
        // Only Claude Code's calls come with a hint.
        _ if hint.is_empty() => start_relay(NO_CAPTURE),
        // The shell that starts the sandbox.
        None => NO_CAPTURE.into(),
        Some(line) => {
            task_files::make_exact(&line.command);
            let has_trap = hint == "trapped" || holds_command(line.setup, "trap ");
            // A long command without any of the masker's cues is not parsed.
            let is_worth_parsing = line.command.len() < LONG_COMMAND || has_cue(&line.command);
            let command = is_worth_parsing.then(|| Command::parse(&line.command));
            let is_verbose = command.as_ref().is_some_and(echoes_its_input);
            if has_trap || is_verbose || defeats_the_exit_trap(&line.command) || in_place::open_output_file().is_none()
            {
                start_relay(NO_CAPTURE)
            } else if command.as_ref().is_some_and(may_list_secrets) {
                start_relay(IN_PLACE)
            } else {
                IN_PLACE.into()
            }
        }
    };
    answer.write_all(code.as_bytes()).ok().map(|()| ExitCode::SUCCESS)
}

/// The code that hands over to the relay, and takes the way `otherwise` if that fails. None if the call needs no relay.
fn start_relay(request: &Request, shell: Shell, place: &Place, otherwise: &str) -> Option<String> {
    let call = request.call()?;
    if !relay::has_work(&call, &Show::for_call(&call)) {
        finish(&call, Ending::Unread(None));
        return None;
    }
    // Masking fails closed: rather than let a listing pass, the relay's shell runs the start-up again.
    let must_mask = otherwise == NO_CAPTURE && relay::must_mask(&call);
    let afresh = if must_mask { shell.relay("''") } else { String::new() };
    Some(format!("{}\n{otherwise}", hand_over::prepare(shell, place, &afresh).unwrap_or(afresh)))
}

/// Whether the command has `set -v`, which would print our exit trap.
fn echoes_its_input(command: &Command) -> bool {
    let is_verbose = |arg: &String| arg == "verbose" || arg.starts_with('-') && arg.contains('v');
    command.named(&["set"]).any(|set| set.args.iter().any(is_verbose))
}

/// Whether the command would replace or skip the trap that capture in place depends on.
fn defeats_the_exit_trap(line: &str) -> bool {
    holds_command(line, "trap") || holds_command(line, "exec ")
}

/// `exec` is a wrapper to the parser, and a command may stand in a function or an `eval`, so the text decides.
fn holds_command(script: &str, word: &str) -> bool {
    let starts_a_command = |before: &str| {
        let before = before.trim_end_matches([' ', '\t']);
        before.is_empty()
            || before.ends_with([';', '&', '|', '(', ')', '{', '\n', '\'', '"', '\\'])
            || ["then", "else", "do", "builtin", "command", "eval"].iter().any(|word| before.ends_with(word))
    };
    script.match_indices(word).any(|(at, _)| starts_a_command(&script[..at]))
}

/// `relay PROJECT SAVED SHELL [OPTION...] -c '' [ARG...]`, with the line in [`LINE_VARIABLE`]. The preamble's shell is
/// gone, so this must run the line.
pub fn relay(args: &[OsString]) -> Option<ExitCode> {
    let [project, saved, shell @ ..] = args else { return None };
    let (given, saved) = (std::env::var_os(LINE_VARIABLE)?, Saved::at(saved.as_ref()));
    let hidden = std::env::var_os(HIDDEN_LINE_VARIABLE).filter(|line| !line.is_empty());
    let line = hidden.as_ref().unwrap_or(&given);
    let mut to_run = saved.as_ref().map_or_else(|| line.clone(), |saved| saved.line(line));
    let ours = std::env::vars_os().map(|(name, _)| name).filter(|name| name.as_bytes().starts_with(b"__bash_diet_"));
    // SAFETY: the first thread that we start is for a user's regex, in `Call::new`.
    unsafe {
        ours.chain([LINE_VARIABLE.into(), HIDDEN_LINE_VARIABLE.into()]).for_each(|name| std::env::remove_var(name));
        preamble::restore_bash_env();
        if hidden.is_some() {
            std::env::set_var(claude::line::HIDDEN, std::mem::replace(&mut to_run, given.clone()));
        }
    }
    let mut program = Program { words: shell.to_vec(), saved };
    *program.words.iter_mut().skip_while(|word| *word != "-c").nth(1)? = to_run;

    let request = Request::new(line, project);
    Some(match request.call() {
        Some(call) => {
            let show = Show::for_call(&call);
            relay::run(program, call, show)
        }
        None => program.take_our_place(),
    })
}
