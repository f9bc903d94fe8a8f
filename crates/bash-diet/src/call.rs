//! One shell call of an agent. However its output was captured, it ends in [`Call::finish`].

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use condense::{Command, Condensed, Delivery, Options};

use crate::agents::{Agent, claude};
use crate::ledger::{self, Shortened};
use crate::recording::Recording;
use crate::rules;
use crate::store::logs::LogStore;
use crate::store::settings::Settings;

/// Captured output of fewer bytes than this passes untouched, and leaves no log.
pub const SMALL: usize = condense::SMALL_OUTPUT;

/// The size that unknown output folds to when the result replaces all of it.
pub const FOLD_TO: usize = 4_000;

/// The same for a result that follows a streamed head, which counts towards it.
const FOLD_TO_STREAMING: usize = 6_000;

/// How the output reaches us.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    InPlace,
    Relay,
    Filter,
}

pub struct Call {
    pub command: Command,
    pub agent: Agent,
    pub way: Way,
    /// The root of the agent's project; the command's folder where the agent names none.
    pub project: PathBuf,
    /// The repository that holds it, under which the ledger keeps this call.
    pub repository: PathBuf,
    /// What the client's own settings allow a result, once they have been read.
    pub configured_limit: OnceCell<usize>,
    pub logs: LogStore,
    /// None when the settings file is broken, which leaves output raw.
    pub settings: Option<Settings>,
    pub options: Options,
    /// Why the user's settings leave this output raw.
    switched_off: Option<&'static str>,
}

/// What a relay has sent on before the end.
#[derive(Default)]
pub struct Streamed {
    /// Log line numbers.
    pub lines: Vec<u64>,
    /// The size of all else that the client reads beside the result: notices and parts of lines.
    pub other_bytes: usize,
    /// The size of both together.
    pub all_bytes: usize,
}

impl Call {
    pub fn new(command: Command, agent: Agent, way: Way, cwd: PathBuf, project: Option<PathBuf>) -> Call {
        let mut options = Options { cwd: cwd.to_str().map(str::to_owned), ..Options::default() };
        let project = project.filter(|root| root.is_absolute()).unwrap_or_else(|| cwd.clone());
        let repository = ledger::project::of(&project);
        options.regroup_only = ledger::backed_off(&repository, way);
        let settings = Settings::load().ok();
        // `doctor` tries the set-up, whatever the user has chosen.
        let is_trial = std::env::var_os(ledger::TRIAL).is_some();
        if !is_trial {
            options.rules = shielded(|| rules::in_force(&cwd, &project)).unwrap_or_default();
        }
        let switched_off = match &settings {
            None => Some("the settings file is broken"),
            Some(_) if is_trial => None,
            Some(settings) if !settings.enabled => Some("bash-diet is off"),
            Some(settings) => settings.is_excluded(&command).then_some("the command is excluded"),
        };
        let (configured_limit, logs) = (OnceCell::new(), LogStore::new(agent));
        Call { command, agent, way, project, repository, configured_limit, logs, settings, options, switched_off }
    }

    /// Stands in for a call that [`Call::new`] failed on when it was too late to step aside.
    pub fn unknown(agent: Agent) -> Call {
        Call {
            command: Command::parse(""),
            agent,
            way: Way::Relay,
            project: PathBuf::new(),
            repository: PathBuf::new(),
            configured_limit: OnceCell::new(),
            logs: LogStore::new(agent),
            settings: None,
            options: Options::default(),
            switched_off: Some("the call is not understood"),
        }
    }

    /// A quick look at what [`Call::stays_raw`] could be for this line. If that would be true, so is this.
    pub fn may_stay_raw(line: &str) -> bool {
        Command::may_want_raw(line)
            || is_raw_by_variable()
            || !Settings::load().is_ok_and(|settings| settings.enabled && settings.excludes.is_empty())
    }

    /// Whether this call's output is to be handed over whole, whatever it turns out to be. It may still be masked.
    pub fn stays_raw(&self) -> bool {
        self.reason_for_raw().is_some()
    }

    pub fn reason_for_raw(&self) -> Option<&'static str> {
        self.wants_raw().then_some("the command asks for that").or(self.switched_off)
    }

    /// Whether the raw escape is given, which also lifts masking.
    pub fn wants_raw(&self) -> bool {
        self.command.wants_raw() || is_raw_by_variable()
    }

    /// Decides what the model reads. None means the raw output. A log that the result names is written by then.
    pub fn finish(&self, recording: &mut Recording, status: i32, streamed: Option<&Streamed>) -> Option<Condensed> {
        let result = self.decide(recording, status, streamed);
        rules::note_runaways(&self.options.rules);
        let shortened = result.as_ref().map(|result| Shortened {
            recogniser: &result.recogniser,
            chars: ledger::chars(result.text.as_bytes()) + streamed.map_or(0, |streamed| streamed.all_bytes as u64),
            names_log: result.names_log,
        });
        ledger::record(self, recording, status, shortened);
        result
    }

    fn decide(&self, recording: &mut Recording, status: i32, streamed: Option<&Streamed>) -> Option<Condensed> {
        let small = recording.len() < SMALL as u64;
        if self.stays_raw() || (small && self.way != Way::Filter && self.options.rules.is_empty()) {
            return None;
        }
        let result = shielded(|| self.condense(recording, status, streamed)).flatten();
        let result = result.filter(|_| self.agent != Agent::Claude || !claude::tasks::stdout_was_read());
        let names_log = result.as_ref().is_some_and(|result| result.names_log);
        let logged = (names_log || (status != 0 && !small)) && recording.keep_log().is_some();
        result.filter(|_| logged || !names_log)
    }

    fn condense(&self, recording: &mut Recording, status: i32, streamed: Option<&Streamed>) -> Option<Condensed> {
        let (fold_to, spent, shown) = match streamed {
            Some(streamed) => (FOLD_TO_STREAMING, streamed.other_bytes, streamed.lines.as_slice()),
            None => (FOLD_TO, 0, [].as_slice()),
        };
        let whole = self.agent.delivers_whole(self, status, recording.head());
        let limits = condense::Limits {
            whole: whole.saturating_sub(spent),
            fold_to: fold_to.min(whole).saturating_sub(spent),
            fold_at: self.settings.as_ref().and_then(Settings::fold_at),
        };
        let condenser = recording.take_condenser()?;
        let log_path = recording.log_path().and_then(|path| path.to_str());
        condenser.finish(&Delivery { limits, log_path, shown })
    }
}

pub fn is_raw_by_variable() -> bool {
    std::env::var_os("BASH_DIET_RAW").is_some_and(|value| value == "1")
}

/// Runs engine code so that a panic in it costs the saving and nothing else.
pub fn shielded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Keeps the message of a panic away from the model.
pub fn silence_panics() {
    std::panic::set_hook(Box::new(|_| {}));
}
