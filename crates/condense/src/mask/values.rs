//! Output that is a secret and nothing else, with no name before it: `gh auth token`, `printenv API_KEY`.

use super::known::Known;
use super::marks::Marks;
use super::names::{is_path, is_placeholder, is_secret};
use super::queries::Part;
use super::request::{Company, Request};
use super::sources::Listing;
use crate::text::scan::{WordList, has_alarm, words};

/// Words by which a tool's complaint differs from a passphrase.
const PROSE: WordList =
    WordList("no not to the is are was you your please run use using try for with must found login logged such");

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Values {
    #[default]
    AtFirst,
    PastFirst,
    /// A complaint came in place of the value, and may go on for several lines.
    InComplaint,
}

impl Values {
    pub fn read(&mut self, line: &str, request: &Request, known: &Known, marks: &mut Marks) {
        let text = line.trim().trim_end_matches(',');
        let is_pem_edge = text.starts_with("-----") && text.ends_with("-----") && text.matches("-----").count() == 2;
        if !text.contains(char::is_alphanumeric) || is_pem_edge || is_placeholder(text) {
            return;
        }
        let (is_first, is_one_word) = (*self == Self::AtFirst, !text.contains(char::is_whitespace));
        let may_complain = request.any(|ask| ask.part >= Part::Values && ask.program.name != "printenv")
            && !is_one_word
            && !text.contains('\t');
        let complains = may_complain && (*self == Self::InComplaint || is_complaint(text));
        if is_first {
            *self = if complains && has_alarm(text) { Self::InComplaint } else { Self::PastFirst };
        }
        // The environment says whose value `printenv A B` printed.
        let printed = || request.asks.iter().filter(|it| it.program.name == "printenv").flat_map(|it| &it.program.args);
        let is_printed = |name: &String| printed().any(|arg| arg == name || arg.contains('$'));
        let holders = known.variables.iter().filter(|(name, it)| is_printed(name) && it.lines().any(|it| it == line));
        let is_value = holders.map(|(name, value)| is_secret(name, value)).max().unwrap_or(match request.company {
            Company::Nobody => true,
            Company::AfterValue if is_first => true,
            _ => is_one_word && looks_random(text),
        });
        if complains || !is_value {
            return;
        }
        // The last line of a base64 text ends in padding.
        let is_pair = |(key, value): &(&str, &str)| !key.contains(' ') && value.len() > 1;
        let pair = text.split_once('=').filter(is_pair).filter(|_| request.has(Listing::Secret, Part::Pairs));
        // `--output text` gives a row of fields.
        let fields = pair.map_or(text, |(_, value)| value).split('\t');
        fields.filter(|field| !field.starts_with("arn:")).for_each(|field| marks.hide(field.trim_matches('"')));
    }
}

pub fn is_complaint(text: &str) -> bool {
    let is_assignment = text.split(' ').next().is_some_and(|first| first.contains('='));
    let is_prose = || words(text).filter(|word| PROSE.has_in_any_case(word)).count() >= 2;
    !is_assignment && (has_alarm(text) && text.contains(':') || is_prose())
}

/// Among other programs' lines, a value is known only by its look.
fn looks_random(word: &str) -> bool {
    let is_file_name = word.rsplit_once('.').is_some_and(|(_, ending)| (1..=4).contains(&ending.len()));
    let is_mixed = word.contains(|c: char| c.is_ascii_digit()) && word.contains(char::is_alphabetic);
    word.len() >= 12 && (is_mixed || word.len() >= 32) && !is_path(word) && !is_file_name && !word.contains("://")
}
