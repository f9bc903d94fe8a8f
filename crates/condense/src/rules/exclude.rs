//! Commands whose output the user wants left alone.

use super::choose::spellings;
use super::{Deadline, Pattern, within};
use crate::command::Command;
use crate::text::scan::squeeze;

/// The first words of a command, or a regex if it starts with `^` or `(?i)^`.
#[derive(Clone, Debug)]
pub struct Exclude(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Prefix(String),
    Regex(Pattern),
}

impl Exclude {
    pub fn new(text: &str) -> Self {
        Self(match text.trim_start_matches("(?i)").starts_with('^') {
            true => Kind::Regex(Pattern::new(text)),
            false => Kind::Prefix(squeeze(text)),
        })
    }

    pub fn is_regex(&self) -> bool {
        matches!(self.0, Kind::Regex(_))
    }

    /// Why it can match nothing.
    pub fn fault(&self) -> Option<String> {
        match &self.0 {
            Kind::Prefix(prefix) => prefix.is_empty().then(|| "it is empty".to_owned()),
            Kind::Regex(pattern) => pattern.fault().map(|fault| format!("it is not a valid regex ({fault})")),
        }
    }

    /// Whether it matches the line, or any program in it. `None` if its regex missed the deadline.
    pub fn matches(&self, command: &Command, deadline: Deadline) -> Option<bool> {
        let mut texts: Vec<String> = command.programs().flat_map(spellings).collect();
        texts.push(command.line().trim().to_owned());
        match &self.0 {
            Kind::Prefix(prefix) => Some(!prefix.is_empty() && texts.iter().any(|text| starts_with(text, prefix))),
            Kind::Regex(pattern) if !texts.iter().any(|text| pattern.may_match(text)) => Some(false),
            Kind::Regex(pattern) => {
                let pattern = pattern.clone();
                within(deadline, command.line().len(), move || texts.iter().any(|text| pattern.is_match(text)))
            }
        }
    }
}

/// `go` is no prefix of `gofmt`, but `npm run test` is one of `npm run test:unit`.
fn starts_with(text: &str, prefix: &str) -> bool {
    let in_a_word = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    let ends_in_a_word = prefix.ends_with(char::is_alphanumeric);
    text.strip_prefix(prefix).is_some_and(|rest| !(ends_in_a_word && rest.starts_with(in_a_word)))
}
