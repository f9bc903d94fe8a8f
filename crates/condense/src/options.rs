//! What the caller knows about a call besides its command line.

use crate::credit::Credit;
use crate::rules::Rules;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Where the command ran: a stack frame below it is the user's own.
    pub cwd: Option<String>,
    /// Recognisers whose results sent the agent to the log too often. They may leave nothing out.
    pub regroup_only: Vec<Credit>,
    pub rules: Rules,
}
