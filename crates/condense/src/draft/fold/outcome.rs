//! What the status and the command line say about output, beyond its lines.

use crate::command::{Command, Program};
use crate::text::scan::contains_any;

const GIT_LISTS: &[&str] = &["log", "reflog", "shortlog", "rev-list", "tag", "branch", "stash", "cherry", "blame"];
/// A file with one of these in its path may report errors. In any other they are source code or prose.
const LOG_NAMES: &[&str] = &["log", "out", ".err", ".txt", "tmp", "report", "result"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Outcome {
    Failure,
    /// The status was 0, which proves nothing, or is not known yet.
    #[default]
    Open,
    /// A file whose words of error report nothing.
    Source,
    /// A list that starts with what matters most, like a history.
    OrderedList,
}

impl Outcome {
    /// What holds unless the command fails.
    pub fn expected_of(command: &Command) -> Self {
        let is_list = |program: &Program| program.is_git() && GIT_LISTS.contains(&program.subcommand());
        let reads_log = |program: &Program| program.args.iter().any(|arg| contains_any(arg, LOG_NAMES));
        match command.sole_origin() {
            Some(_) if command.programs().any(is_list) => Self::OrderedList,
            Some(program) if command.visible().any(|it| it.shows_file()) && !reads_log(program) => Self::Source,
            _ => Self::Open,
        }
    }
}
