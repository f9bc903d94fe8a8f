//! A session's running totals, and the figure that status lines show.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::rates::Rates;
use super::recent::Recent;
use super::state::State;
use super::totals::Totals;
use super::{pending, project};
use crate::agents::Agent;
use crate::report::figures::{count, short};

pub const NOTHING_YET: &str = "nothing condensed yet";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Session {
    pub id: String,
    pub project: PathBuf,
    pub totals: Totals,
}

impl State for Session {
    const FOLDER: &'static str = "sessions";
}

/// The session of `agent` in which this process runs.
pub fn from_env(agent: Agent) -> Option<String> {
    let variable = match agent {
        Agent::Codex => "CODEX_THREAD_ID",
        Agent::Claude | Agent::Unknown => "CLAUDE_CODE_SESSION_ID",
        Agent::Gemini | Agent::Opencode => return None,
    };
    std::env::var(variable).ok().filter(|id| !id.is_empty())
}

/// The session in which this process runs; in a terminal, the project's latest with a condensed call.
pub fn current() -> Option<String> {
    from_env(Agent::from_env()).or_else(|| {
        pending::collect();
        let recent = Recent::load(project::key(&project::current()));
        (!recent.results.is_empty()).then_some(recent.session)
    })
}

pub fn totals(session: &str) -> Totals {
    pending::collect();
    Session::load(session).totals
}

/// The session's net saving in a few words.
pub fn figure(session: &str) -> String {
    let totals = totals(session);
    let saving = match totals.net(Rates::stored().turn_chars()) {
        _ if totals.is_empty() => return NOTHING_YET.to_owned(),
        net @ 0.. => format!("{} characters saved", short(net)),
        net => format!("{} characters added", short(net.saturating_neg())),
    };
    match totals.return_trips {
        0 => saving,
        trips => format!("{saving}, after {}", count(trips, "return trip")),
    }
}
