//! A session's trims. They are chosen as it starts and never grow, because a changed prompt rewrites the whole cache.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::history::History;
use super::own_skills::SkillFolders;
use super::{KEEP, Stored, listing};
use crate::store::Settings;
use crate::sys::{files, project};

/// The longest that a session's start waits for the history. If that is not read by then, the session stays whole.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
pub struct Trims {
    session: String,
    project: PathBuf,
    time: Timestamp,
    /// The tools to defer, with the size of each definition.
    pub tools: BTreeMap<String, u64>,
    pub skills: BTreeSet<String>,
    /// Those of `tools` that the client did offer, and the mod deferred.
    deferred: BTreeSet<String>,
    /// What the cut took from the listing of skills.
    pub listing_chars: u64,
}

/// What trims kept out of the prompts, once for each session, and what came back.
#[derive(Clone, Copy, Default, Serialize)]
pub struct TrimTotals {
    pub sessions: u64,
    pub chars_tools: u64,
    pub chars_skills: u64,
    /// Turns spent loading a deferred tool.
    pub loads: u64,
    pub chars_loaded: u64,
}

impl Stored for Trims {}

impl Trims {
    pub fn of(session: &str) -> Option<Trims> {
        Trims::load(&path(session))
    }

    /// Chooses for a session that starts in `root` with an empty conversation. None if nothing is to be trimmed.
    pub fn begin(session: &str, root: &Path) -> anyhow::Result<Option<Trims>> {
        let settings = Settings::here(Some(session))?;
        if path(session).exists() || !settings.enabled || !(settings.trim_tools || settings.trim_skills) {
            return Ok(Trims::of(session));
        }
        files::create_private_dirs(&folder())?;
        let Some(choice) = History::read(Some(Instant::now() + PATIENCE)).choose() else { return Ok(None) };
        let own = SkillFolders::of_project(root);
        let trims = Trims {
            session: session.to_owned(),
            project: project::of(root),
            time: Timestamp::now(),
            tools: choice.tools.into_iter().filter(|_| settings.trim_tools).collect(),
            skills: choice.skills.into_keys().filter(|skill| settings.trim_skills && !own.hold(skill)).collect(),
            deferred: BTreeSet::new(),
            listing_chars: 0,
        };
        trims.save(&path(session))?;
        prune();
        Ok(Some(trims))
    }

    /// The client asks again about a listing that went out whole, as after a fault. It must stay whole.
    pub fn resume(session: &str) -> anyhow::Result<Option<Trims>> {
        Trims::change(session, |trims| trims.skills.retain(|_| trims.listing_chars > 0))
    }

    pub fn note_deferred(session: &str, tool: String) -> anyhow::Result<()> {
        Trims::change(session, |trims| trims.deferred.extend([tool])).map(drop)
    }

    /// Cuts a listing. `from_files` names the skills that are neither built in nor a plugin's: those that the user's
    /// own folder does not hold are the project's, from a subfolder or an added one.
    pub fn cut_listing(session: &str, text: &str, from_files: &[String]) -> anyhow::Result<String> {
        let (users, mut kept) = (SkillFolders::of_user(), text.to_owned());
        Trims::change(session, |trims| {
            trims.skills.retain(|skill| users.hold(skill) || !from_files.contains(skill));
            kept = listing::cut(text, |skill| trims.skills.contains(skill));
            trims.listing_chars = trims.listing_chars.max((text.chars().count() - kept.chars().count()) as u64);
        })?;
        Ok(kept)
    }

    fn change(session: &str, change: impl FnOnce(&mut Trims)) -> anyhow::Result<Option<Trims>> {
        let _lock = path(session).exists().then(|| files::lock_folder(&folder())).transpose()?;
        let Some(mut trims) = Trims::of(session) else { return Ok(None) };
        change(&mut trims);
        trims.save(&path(session))?;
        Ok(Some(trims))
    }

    /// The size of those among `tools` that this session deferred.
    pub fn chars_of<'a>(&self, tools: impl IntoIterator<Item = &'a String>) -> u64 {
        tools.into_iter().filter(|tool| self.deferred.contains(*tool)).filter_map(|tool| self.tools.get(tool)).sum()
    }

    pub fn tool_chars(&self) -> u64 {
        self.chars_of(&self.deferred)
    }

    pub fn is_applied(&self) -> bool {
        self.tool_chars() + self.listing_chars > 0
    }
}

impl TrimTotals {
    /// For one project, or all.
    pub fn read(project: Option<&Path>) -> TrimTotals {
        let is_wanted = |trims: &Trims| {
            trims.is_applied() && trims.time >= Timestamp::now() - KEEP && project.is_none_or(|it| trims.project == it)
        };
        let (mut totals, mut history) = (TrimTotals::default(), None);
        for trims in files::entries(folder()).filter_map(|path| Trims::load(&path)).filter(is_wanted) {
            let loads = history.get_or_insert_with(|| History::read(None)).habits.loads(&trims.session);
            totals.add(&trims, loads);
        }
        totals
    }

    /// `loads` has the tools of each call of ToolSearch.
    pub fn add<'a>(&mut self, trims: &Trims, loads: impl IntoIterator<Item = &'a Vec<String>>) {
        self.sessions += 1;
        self.chars_tools += trims.tool_chars();
        self.chars_skills += trims.listing_chars;
        for chars in loads.into_iter().map(|tools| trims.chars_of(tools)).filter(|chars| *chars > 0) {
            self.loads += 1;
            self.chars_loaded += chars;
        }
    }

    pub fn net(&self, turn_chars: u64) -> i64 {
        (self.chars_tools + self.chars_skills) as i64 - (self.chars_loaded + self.loads * turn_chars) as i64
    }
}

fn folder() -> PathBuf {
    super::dir().join("sessions")
}

fn path(session: &str) -> PathBuf {
    folder().join(format!("{}.json", &files::sha256(session.as_bytes())[..32]))
}

fn prune() {
    for path in files::entries(folder()).filter(|path| files::age(path) > Some(KEEP.unsigned_abs())) {
        let _ = fs::remove_file(path);
    }
}
