//! A session's running totals.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::pending;
use super::recent::Recent;
use super::state::State;
use super::totals::Totals;
use crate::agents::Profile;
use crate::sys::project;

#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    pub id: String,
    pub project: PathBuf,
    pub totals: Totals,
}

impl State for Session {
    const FOLDER: &'static str = "sessions";
}

/// The session in which this process runs; in a terminal, the project's latest with a condensed call.
pub fn current() -> Option<String> {
    Profile::current().session_id().or_else(|| {
        pending::collect();
        let recent = Recent::load(project::current());
        (!recent.results.is_empty()).then_some(recent.session)
    })
}

pub fn totals(session: &str) -> Totals {
    pending::collect();
    Session::load(session).totals
}
