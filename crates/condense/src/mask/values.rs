//! Output that is a secret and nothing else, with no name before it: `gh auth token`, `printenv API_KEY`.

use super::names::{is_path, is_placeholder};
use super::plan::Plan;
use super::{Spans, span_of};
use crate::text::scan::{has_alarm, is_among, words};

/// Words by which a tool's complaint differs from a passphrase.
const PROSE: &str = "no not to the is are was you your please run use using try for with must found login logged such";

#[derive(Clone, Default)]
pub struct Values {
    /// Whether a line has gone by that was the value, or a complaint in its place.
    is_past_first: bool,
    /// A complaint may go on for several lines.
    has_complained: bool,
}

impl Values {
    /// `is_known` is the answer, where the environment gives it.
    pub fn read(&mut self, line: &str, is_known: Option<bool>, plan: &Plan, spans: &mut Spans) {
        let text = line.trim().trim_end_matches(',');
        let is_pem_edge = text.starts_with("-----") && text.ends_with("-----") && text.matches("-----").count() == 2;
        if !text.contains(char::is_alphanumeric) || is_pem_edge || is_placeholder(text) {
            return;
        }
        let is_first = !std::mem::replace(&mut self.is_past_first, true);
        let is_one_word = !text.contains(char::is_whitespace);
        if !is_one_word && plan.may_complain && (self.has_complained || is_complaint(text)) && !text.contains('\t') {
            self.has_complained |= is_first && has_alarm(text);
            return;
        }
        let is_value = plan.is_alone || is_first && plan.starts_with_value || is_one_word && looks_random(text);
        if !is_known.unwrap_or(is_value) {
            return;
        }
        // The last line of a base64 text ends in padding.
        let pair =
            text.split_once('=').filter(|(key, value)| plan.prints_pairs && !key.contains(' ') && value.len() > 1);
        let text = pair.map_or(text, |(_, value)| value);
        // `--output text` gives a row of fields.
        for field in text.split('\t').filter(|field| !field.starts_with("arn:")) {
            spans.push(span_of(field.trim_matches('"'), line));
        }
    }
}

pub fn is_complaint(text: &str) -> bool {
    let is_assignment = text.split(' ').next().is_some_and(|first| first.contains('='));
    !is_assignment
        && (has_alarm(text) && text.contains(':')
            || words(text).filter(|word| is_among(PROSE, &word.to_lowercase())).count() >= 2)
}

/// Among other programs' lines, a value is known only by its look.
fn looks_random(word: &str) -> bool {
    let is_file_name = word.rsplit_once('.').is_some_and(|(_, ending)| (1..=4).contains(&ending.len()));
    let is_mixed = word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic);
    word.len() >= 12 && (is_mixed || word.len() >= 32) && !is_path(word) && !is_file_name && !word.contains("://")
}
