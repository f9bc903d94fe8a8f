//! `doctor`: checks the installed set-up by using it, and names the fix for what fails.

pub mod trial;

use clap::ValueEnum;

use crate::agents::Agent;
use crate::report::page::printable;
use crate::runtime::ExitCode;
use crate::store::home;
use crate::store::installed::Installed;
use crate::store::logs::LogStore;
use crate::store::settings::{self, Settings};

pub const REINSTALL: &str = "run `bash-diet install`";

/// Prints each finding as it is made.
#[derive(Default)]
pub struct Findings {
    failed: bool,
}

impl Findings {
    pub fn ok(&mut self, what: String) {
        println!("ok    {what}");
    }

    pub fn warn(&mut self, what: String, fix: &str) {
        println!("warn  {what}\n      fix: {fix}");
    }

    pub fn fail(&mut self, what: String, fix: &str) {
        println!("FAIL  {what}\n      fix: {fix}");
        self.failed = true;
    }

    /// Reports the outcome of sending [`trial::SCRIPT`] through a preamble.
    pub fn trial(&mut self, route: String, outcome: anyhow::Result<()>, fix: &str) {
        match outcome {
            Ok(()) => self.ok(format!("{route}: a long failure came back condensed, with its status and log")),
            Err(error) if self.failed => self.fail(format!("{route}: {error:#}"), "see the failure above"),
            Err(error) => self.fail(format!("{route}: {error:#}"), fix),
        }
    }
}

pub fn run() -> ExitCode {
    let mut findings = Findings::default();
    if Installed::load().is_ok_and(|installed| installed.agents.is_empty()) && !home::dir().join("bin").exists() {
        findings.fail("bash-diet is not installed".into(), REINSTALL);
        return ExitCode::FAILURE;
    }
    check_binary(&mut findings);
    check_settings(&mut findings);
    if LogStore::new(Agent::Unknown).new_path().is_none() {
        let fix = "set TMPDIR to a writable folder, and remove any `bash-diet-*` there that is not yours";
        findings.fail(format!("there is no place for logs in {}", home::temp().display()), fix);
    }
    let installed = Installed::load().unwrap_or_default().agents;
    for agent in Agent::value_variants() {
        if installed.contains_key(agent.name()) || (installed.is_empty() && *agent == Agent::Claude) {
            agent.check(&mut findings);
        }
    }
    if findings.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn check_binary(findings: &mut Findings) {
    let binary = home::binary();
    let this_version = concat!("bash-diet ", env!("CARGO_PKG_VERSION"));
    match std::process::Command::new(&binary).arg("--version").output() {
        Ok(output) if output.stdout.trim_ascii() == this_version.as_bytes() => {
            findings.ok(format!("{this_version} at {}", binary.display()));
        }
        Ok(_) => findings.warn(format!("{} is not {this_version}", binary.display()), REINSTALL),
        Err(error) => findings.fail(format!("cannot run {}: {error}", binary.display()), REINSTALL),
    }
}

fn check_settings(findings: &mut Findings) {
    if let Err(error) = Settings::load() {
        findings.fail(format!("{error:#}"), "correct or delete that file; until then, output stays raw");
    }
    if Settings::load().is_ok_and(|settings| !settings.enabled) {
        findings.warn("bash-diet is off".into(), "run `bash-diet on`");
    }
    for mistake in crate::rules::sources(&crate::ledger::project::current()).iter().flat_map(|source| source.mistakes())
    {
        findings.warn(printable(&mistake), "correct it; the file's other rules are not affected");
    }
    if let Some(Err(_)) = settings::fold_at_from_env() {
        findings.warn("BASH_DIET_FOLD_AT is not a number, and is ignored".into(), "set it to a size such as 8000");
    }
    if crate::call::is_raw_by_variable() {
        findings.warn("BASH_DIET_RAW=1 is set, so an agent started from here gets raw output".into(), "unset it");
    }
}
