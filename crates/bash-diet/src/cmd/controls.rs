//! `on`, `off`, `exclude`, `include`, `excludes`, and the overview that a bare `bash-diet` prints.

use std::io::{self, Write};

use anyhow::bail;
use condense::rules::Exclude;

use crate::ledger::{project, session};
use crate::report::figures::count;
use crate::report::page::printable;
use crate::rules::{self, State};
use crate::store::home;
use crate::store::settings::Settings;

#[derive(clap::Args)]
pub struct Pattern {
    /// The first words of a command, or a regex that starts with ^
    #[arg(required = true, trailing_var_arg = true, value_name = "PREFIX|^REGEX")]
    words: Vec<String>,
}

impl Pattern {
    fn text(&self) -> String {
        let text = self.words.join(" ");
        // A space may be part of a regex.
        if text.contains('^') { text.trim_start() } else { text.trim() }.to_owned()
    }
}

pub fn switch(on: bool) -> anyhow::Result<()> {
    let masks = Settings::change("enabled", |_| Ok(on.into()))?.mask_secrets;
    let text = match (on, masks) {
        (true, _) => "bash-diet is on, from the next command.",
        (false, true) => "bash-diet is off, from the next command. Secrets in listings are still masked.",
        (false, false) => "bash-diet is off, from the next command.",
    };
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn exclude(pattern: &Pattern) -> anyhow::Result<()> {
    let text = pattern.text();
    if let Some(fault) = Exclude::new(&text).fault() {
        bail!("cannot exclude `{text}`: {fault}");
    }
    Settings::change("excludes", |settings| {
        let others = settings.excludes.iter().filter(|other| **other != text);
        Ok(others.chain([&text]).collect::<Vec<_>>().into())
    })?;
    Ok(writeln!(io::stdout(), "Excluded `{text}`: its output stays whole, from the next command.")?)
}

pub fn include(pattern: &Pattern) -> anyhow::Result<()> {
    let text = pattern.text();
    Settings::change("excludes", |settings| match settings.excludes.contains(&text) {
        true => Ok(settings.excludes.iter().filter(|other| **other != text).collect::<Vec<_>>().into()),
        false => bail!("`{text}` is not excluded; the excludes are: {}", listed(settings)),
    })?;
    Ok(writeln!(io::stdout(), "`{text}` is no longer excluded, from the next command.")?)
}

pub fn excludes() -> anyhow::Result<()> {
    let (settings, mut out) = (Settings::load()?, io::stdout().lock());
    if settings.excludes.is_empty() {
        writeln!(out, "Nothing is excluded. To exclude a command: bash-diet exclude PREFIX")?;
    }
    Ok(settings.excludes.iter().try_for_each(|exclude| writeln!(out, "{}", printable(exclude)))?)
}

pub fn print_overview() -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    writeln!(out, "{}", headline())?;
    overview(session::current().as_deref()).iter().try_for_each(|(label, text)| writeln!(out, "{label:<9} {text}"))?;
    if !home::binary().exists() {
        writeln!(out, "No agent uses it yet: run `bash-diet install`.")?;
    }
    Ok(writeln!(out, "`bash-diet help` lists the commands.")?)
}

pub fn headline() -> String {
    match Settings::load() {
        Ok(settings) => format!("bash-diet is {}.", if settings.enabled { "on" } else { "off" }),
        Err(error) => format!("bash-diet is off: {error:#}"),
    }
}

/// Labelled facts about a session and what is in force for it.
pub fn overview(session: Option<&str>) -> Vec<(&'static str, String)> {
    let settings = Settings::load().unwrap_or_default();
    let rules = rules::sources(&project::current()).into_iter().zip(["the project's", "your own"]);
    let rules = rules.filter(|(source, _)| source.state != State::Missing).map(|(source, whose)| {
        let sound = source.parse().rules().iter().filter(|rule| rule.is_sound()).count();
        match (source.state, source.mistakes().len()) {
            (State::InForce, 0) => format!("{sound} of {whose}"),
            (State::InForce, mistakes) => format!("{sound} of {whose} ({})", count(mistakes as u64, "mistake")),
            _ => format!("{whose} are not trusted"),
        }
    });
    vec![
        ("Session", session.map_or(session::NOTHING_YET.to_owned(), session::figure)),
        ("Excludes", listed(&settings)),
        ("Rules", or_none(rules.collect())),
        ("Secrets", if settings.mask_secrets { "masked in listings" } else { "not masked" }.to_owned()),
    ]
}

fn listed(settings: &Settings) -> String {
    or_none(settings.excludes.iter().map(|exclude| printable(exclude)).collect())
}

fn or_none(items: Vec<String>) -> String {
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}
