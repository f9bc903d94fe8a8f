//! The coding agents that we know: how to tell them apart, what they deliver, and how to set them up.

pub mod claude;

use crate::call::Call;
use crate::cmd::doctor::Findings;
use crate::store::installed::Installed;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    #[value(skip)]
    Codex,
    #[value(skip)]
    Gemini,
    #[value(skip)]
    Opencode,
    #[value(skip)]
    Unknown,
}

impl Agent {
    /// The agent whose shell call we run in, by the variable that it sets. `choose.sh` reads the same ones.
    pub fn from_env() -> Agent {
        let markers = [
            ("BASH_DIET_OPENCODE", Agent::Opencode),
            ("CODEX_TOOL_CALL_ID", Agent::Codex),
            ("GEMINI_CLI_IN_SHELL", Agent::Gemini),
            ("CLAUDECODE", Agent::Claude),
        ];
        let is_set = |marker: &str| std::env::var_os(marker).is_some_and(|value| !value.is_empty());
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
        claude::plugin::install(installed)
    }

    pub fn uninstall(self, _installed: &mut Installed) -> anyhow::Result<()> {
        claude::plugin::uninstall()
    }

    pub fn check(self, findings: &mut Findings) {
        claude::doctor::check(findings);
    }

    /// How many bytes of this call's output would reach the model uncut.
    pub fn delivers_whole(self, call: &Call, status: i32) -> usize {
        match self {
            Agent::Claude => claude::limits::delivers_whole(call, status),
            Agent::Codex | Agent::Gemini => 40_000,
            Agent::Opencode => 51_200,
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
