//! The engine of bash-diet: a command line and its output in, a short result out.
//!
//! It does no I/O and reads no environment or clock. Output is cut into pages of about a megabyte. Each page is
//! cleaned of colour and redraws (`text`) and offered to the `recognisers`, which mark the lines that they
//! understand (`page`). What stays collects in a `draft`, which is folded if it must be and then rendered.
//! A line that nobody marks stays. The user's own `rules` come before all this, and `mask` before those.

mod command;
mod condenser;
mod draft;
mod formats;
mod inspect;
pub mod mask;
mod page;
mod reader;
mod recognisers;
pub mod rules;
mod text;

pub use command::{Command, Pipeline, Program};
pub use condenser::Condenser;
pub use inspect::{Claim, explain, unclaimed_lines};
pub use recognisers::family;

/// Output shorter than this many bytes is changed only by a user's rule.
pub const SMALL_OUTPUT: usize = 500;

/// What one more model turn costs, in output. Content that the client would deliver is cut only to save this much.
pub const TURN_BYTES: usize = 6_000;

/// What the generic passes are credited as: cuts in output that no recogniser claims, and lossless cleaning.
pub const FOLD: &str = "fold";
pub const REGROUP: &str = "regroup";

/// How the last line of a result that leaves something out begins.
pub const LOG_LINE_START: &str = "[full output: ";

/// That last line, for the log at `path`.
pub fn log_line(path: impl std::fmt::Display) -> String {
    format!("{LOG_LINE_START}{path}]\n")
}

/// Whether `output` is a result of ours that names its log.
pub fn is_result(output: &[u8]) -> bool {
    let last_line = output.trim_ascii_end().rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    last_line.starts_with(LOG_LINE_START.as_bytes()) && last_line.ends_with(b".log]")
}

/// Sizes in bytes that a result must respect.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The client delivers this much uncut. A result always fits it.
    pub whole: usize,
    /// What unknown output folds to.
    pub fold_to: usize,
    /// The user's own, earlier, threshold for folding unknown output and listings.
    pub fold_at: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where the command ran: a stack frame below it is the user's own.
    pub cwd: Option<String>,
    /// Recognisers that have backed off, and may leave nothing out.
    pub regroup_only: Vec<String>,
    pub rules: rules::Rules,
}

impl Options {
    fn has_backed_off(&self, recogniser: &str) -> bool {
        self.regroup_only.iter().any(|name| name == recogniser)
    }
}

/// How the result reaches the model.
#[derive(Clone, Copy, Debug)]
pub struct Delivery<'a> {
    pub limits: Limits,
    /// Without a place for the log, nothing is left out.
    pub log_path: Option<&'a str>,
    /// Log lines, in ascending order, that a relay has already sent on. They are not repeated.
    pub shown: &'a [u64],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condensed {
    pub text: String,
    /// Whether `text` ends by naming the log, which must then exist before `text` is shown.
    pub names_log: bool,
    /// The recogniser that saved most, `rule:NAME`, or `fold` or `regroup` for the generic passes.
    pub recogniser: String,
}

/// Condenses output that is already in memory. `None` means that the raw output stands.
pub fn condense(command: &Command, options: &Options, output: &[u8], delivery: &Delivery) -> Option<Condensed> {
    let mut condenser = Condenser::new(command, options);
    condenser.push(output);
    condenser.finish(delivery)
}

/// The name of each built-in recogniser, and what it reads.
pub fn recognisers() -> impl Iterator<Item = (&'static str, &'static str)> {
    recognisers::all().map(|recogniser| (recogniser.name, recogniser.reads))
}
