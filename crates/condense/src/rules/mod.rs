//! The user's own rules and excludes. A rule that matches a command takes its output before any recogniser.
//!
//! Their regexes backtrack and have no step limit, so all matching goes through the caller's [`Deadline`].

mod apply;
mod choose;
mod exclude;
mod file;
mod pattern;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;

pub(crate) use apply::{Application, Ruled};
pub use choose::Choice;
pub use exclude::Exclude;
pub use file::{MAX_FILE_BYTES, Mistake, RULE_KEYS, RuleFile, unknown_key};
use pattern::Pattern;

pub type Job = Box<dyn FnOnce() + Send>;

/// Runs a job that reads about so many bytes. It returns when the job has ended, or has been given up as a runaway.
pub type Deadline = fn(job: Job, bytes: usize);

#[derive(Debug, Default)]
pub struct Rule {
    pub name: String,
    pub description: String,
    /// The file that it comes from, for messages.
    pub file: String,
    match_command: Pattern,
    strip_ansi: bool,
    replace: Vec<(Pattern, String)>,
    match_output: Vec<Shortcut>,
    strip_lines: Vec<Pattern>,
    keep_lines: Vec<Pattern>,
    truncate_lines_at: Option<usize>,
    head_lines: Option<usize>,
    tail_lines: Option<usize>,
    max_lines: Option<usize>,
    on_empty: Option<String>,
    ran_away: AtomicBool,
}

/// One entry of `match_output`.
#[derive(Debug)]
struct Shortcut {
    pattern: Pattern,
    message: String,
    unless: Option<Pattern>,
}

impl Rule {
    pub fn match_command(&self) -> &str {
        self.match_command.source()
    }

    /// Whether it has missed a deadline, after which it is not tried again.
    pub fn ran_away(&self) -> bool {
        self.ran_away.load(Relaxed)
    }

    /// Each key that it has, with its value, for a person to judge.
    pub fn steps(&self) -> Vec<(&'static str, String)> {
        let regex = |pattern: &Pattern| format!("/{}/", pattern.source());
        let shortcut = |Shortcut { pattern, message, unless }: &Shortcut| {
            let unless = unless.as_ref().map(|unless| format!(" unless {}", regex(unless))).unwrap_or_default();
            format!("{}{unless} gives {message:?}", regex(pattern))
        };
        let mut steps = vec![("match_command", regex(&self.match_command))];
        steps.extend(self.strip_ansi.then(|| ("strip_ansi", "true".to_owned())));
        steps.extend(self.replace.iter().map(|(pattern, text)| ("replace", format!("{} by {text:?}", regex(pattern)))));
        steps.extend(self.match_output.iter().map(|entry| ("match_output", shortcut(entry))));
        steps.extend(self.strip_lines.iter().map(|pattern| ("strip_lines_matching", regex(pattern))));
        steps.extend(self.keep_lines.iter().map(|pattern| ("keep_lines_matching", regex(pattern))));
        let counts = [
            ("truncate_lines_at", self.truncate_lines_at),
            ("head_lines", self.head_lines),
            ("tail_lines", self.tail_lines),
            ("max_lines", self.max_lines),
        ];
        steps.extend(counts.into_iter().filter_map(|(key, count)| Some((key, count?.to_string()))));
        steps.extend(self.on_empty.iter().map(|text| ("on_empty", format!("{text:?}"))));
        steps
    }

    /// Each regex with its key. They are compiled when first used.
    fn patterns(&self) -> impl Iterator<Item = (&'static str, &Pattern)> {
        let shortcuts = self.match_output.iter().flat_map(|entry| [&entry.pattern].into_iter().chain(&entry.unless));
        [("match_command", &self.match_command)]
            .into_iter()
            .chain(self.replace.iter().map(|(pattern, _)| ("replace", pattern)))
            .chain(shortcuts.map(|pattern| ("match_output", pattern)))
            .chain(self.strip_lines.iter().map(|pattern| ("strip_lines_matching", pattern)))
            .chain(self.keep_lines.iter().map(|pattern| ("keep_lines_matching", pattern)))
    }

    /// Whether all of its regexes compile.
    pub fn is_sound(&self) -> bool {
        self.patterns().all(|(_, pattern)| pattern.fault().is_none())
    }
}

/// The rules in force, the one that wins first.
#[derive(Clone)]
pub struct Rules {
    rules: Arc<[Arc<Rule>]>,
    deadline: Deadline,
}

impl Rules {
    pub fn new(rules: impl IntoIterator<Item = Arc<Rule>>, deadline: Deadline) -> Self {
        Self { rules: rules.into_iter().collect(), deadline }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(Arc::as_ref)
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new([], |job, _| job())
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.iter().map(|rule| &rule.name)).finish()
    }
}

/// What `work` returns, if it does so in time.
fn within<T: Send + 'static>(deadline: Deadline, bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    let (sender, receiver) = mpsc::channel();
    deadline(Box::new(move || _ = sender.send(work())), bytes);
    receiver.try_recv().ok()
}
