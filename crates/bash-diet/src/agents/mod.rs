//! The coding agents that we know: how to tell them apart, what they deliver, and how to set them up.

pub mod caller;
pub mod claude;
mod codex;
pub mod gemini;
pub mod opencode;
pub mod startup;
mod user_file;

use std::path::PathBuf;

use crate::call::Call;
use crate::cmd::doctor::Findings;
use crate::store::home::is_set;
use crate::store::installed::Installed;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    #[value(alias = "claude-code")]
    Claude,
    Codex,
    #[value(alias = "gemini-cli")]
    Gemini,
    Opencode,
    #[value(skip)]
    Unknown,
}

impl Agent {
    /// The agent whose shell call we run in, by the variable that it sets. `preamble.sh` reads the same ones.
    pub fn from_env() -> Agent {
        let markers = [
            ("BASH_DIET_OPENCODE", Agent::Opencode),
            ("CODEX_TOOL_CALL_ID", Agent::Codex),
            ("GEMINI_CLI_IN_SHELL", Agent::Gemini),
            ("CLAUDECODE", Agent::Claude),
        ];

        markers.into_iter().find(|(marker, _)| is_set(marker)).map_or(Agent::Unknown, |(_, agent)| agent)
    }

    pub fn name(self) -> &'static str {
        match self {
            Agent::Claude => "claude",
            Agent::Codex => "codex",
            Agent::Gemini => "gemini",
            Agent::Opencode => "opencode",
            Agent::Unknown => "unknown",
        }
    }

    pub fn install(self, installed: &mut Installed) -> anyhow::Result<()> {
        match self {
            Agent::Claude if claude::marketplace::find().is_some() => claude::marketplace::give_way(),
            Agent::Claude => claude::plugin::install(installed),
            Agent::Codex => codex::install(installed),
            Agent::Gemini => gemini::install(installed),
            Agent::Opencode => opencode::install(installed),
            Agent::Unknown => Ok(()),
        }
    }

    pub fn uninstall(self, installed: &mut Installed) -> anyhow::Result<()> {
        match self {
            Agent::Claude => claude::plugin::uninstall().map(|()| claude::marketplace::mention_removal()),
            Agent::Codex => codex::uninstall(installed),
            Agent::Gemini => gemini::uninstall(installed),
            Agent::Opencode => opencode::uninstall(),
            Agent::Unknown => Ok(()),
        }
    }

    pub fn check(self, findings: &mut Findings) {
        match self {
            Agent::Claude => claude::doctor::check(findings),
            Agent::Codex => codex::check(findings),
            Agent::Gemini => gemini::check(findings),
            Agent::Opencode => opencode::check(findings),
            Agent::Unknown => {}
        }
    }

    /// A folder below which the model's file tools may read without asking the user.
    pub fn readable_folder(self) -> Option<PathBuf> {
        match self {
            Agent::Claude => claude::folders::project(),
            Agent::Gemini => gemini::readable_folder(),
            Agent::Opencode => Some(opencode::readable_folder()),
            Agent::Codex | Agent::Unknown => None,
        }
    }

    /// The same for every agent and project.
    pub fn all_readable_folders() -> impl Iterator<Item = PathBuf> {
        claude::folders::all_projects().chain(gemini::readable_folders()).chain([opencode::readable_folder()])
    }

    /// How many bytes of this call's output, which begins with `head`, would reach the model uncut.
    pub fn delivers_whole(self, call: &Call, status: i32, head: &[u8]) -> usize {
        match self {
            Agent::Claude => claude::limits::delivers_whole(call, status),
            Agent::Codex => *call.configured_limit.get_or_init(codex::delivers_whole),
            Agent::Gemini => 40_000,
            // It also stops at 2,000 lines.
            Agent::Opencode => memchr::memchr_iter(b'\n', head).nth(1_998).map_or(51_200, |end| end.min(51_200)),
            Agent::Unknown => 30_000,
        }
    }

    /// Whether the model is told a command's exit status.
    pub fn shows_status(self) -> bool {
        !matches!(self, Agent::Opencode | Agent::Unknown)
    }
}

/// What the model is told once per context.
pub const NOTE: &str = "bash-diet shortens long shell output: noise such as passing tests and progress goes, \
    failures and the true end stay, and what it adds is in [brackets]. If lines were left out, the result ends with \
    [full output: PATH]: read or grep that log instead of running the command again. For exact bytes, end a command \
    with `# bash-diet:raw`.";
