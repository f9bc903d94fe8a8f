//! Listings of variables and settings: `NAME=value` as `env` and `git config` print it, the quoted forms of bash and
//! zsh, and the lines in which tools show a URL that they are set up with.

use super::known::Known;
use super::marks::{Marks, When};
use super::names::{is_base64, is_path, is_secret, is_secret_name, is_upper_case, unquoted};
use super::patterns::variables_in;
use super::queries::Part;
use super::request::Request;
use super::sources::Listing;
use crate::text::scan::{WordList, is_number};

const DECLARERS: WordList = WordList("declare typeset export readonly local exported array association integer tied");

#[derive(Clone, Default)]
pub struct Variables {
    /// How many variables have come in a row, and whether an earlier run has ended.
    run: usize,
    has_had_run: bool,
    /// The quote that the last secret has left open, or `=` if it has none and may go on up to the next variable.
    open: Option<char>,
}

impl Variables {
    /// When the line counts as part of a listing, if at all.
    pub fn read(&mut self, line: &str, request: &Request, known: &Known, marks: &mut Marks) -> Option<When> {
        let (assignment, is_alone) = (assignment(line), request.is_alone());
        let is_cut = || request.any(|ask| ask.part >= Part::Passed);
        let goes_on = |quote: &char| match quote {
            '=' => is_alone && assignment.is_none() || known.later_lines.contains(line),
            // A filter may have dropped the line with the closing quote.
            _ => !line.starts_with("declare -") && (!is_cut() || is_alone && assignment.is_none()),
        };
        if let Some(quote) = self.open.take().filter(goes_on) {
            self.open = if quote == '=' { Some(quote) } else { open_quote(line, Some(quote)) };
            marks.hide(line.strip_suffix(['"', '\'']).filter(|_| self.open.is_none()).unwrap_or(line));
            return Some(When::Now);
        }
        if line.len() >= 8 && request.any(|ask| ask.listing <= Listing::Token) && known.later_lines.contains(line) {
            marks.hide(line);
        }
        let Some((before, name, value)) = assignment else {
            self.end_run(marks);
            return read_other(line, request, marks).then_some(When::Now);
        };
        let inherited = known.variables.get(name).filter(|known| known.lines().next().unwrap_or_default() == value);
        let is_sure = is_alone || inherited.is_some() || before.contains(" -");
        let (is_declared, is_usual) = (!before.trim_start().is_empty(), is_upper_case(name));
        // Neither source code, as a traceback shows it, nor a log's `key=value key=value`.
        let is_code = !before.is_empty() && !is_declared && (!is_usual || value.ends_with([',', '\\']));
        if !is_sure && (is_code || !is_usual && value.split(' ').skip(1).any(|word| word.contains('='))) {
            self.end_run(marks);
            return is_config_url(line).then_some(When::Now);
        }
        let is_due = (before.is_empty() || is_declared) && (self.run > 0 || !self.has_had_run);
        // A bare word such as `token` is as likely a test's, unless a variable follows it.
        let is_asked = !name.bytes().all(|byte| byte.is_ascii_lowercase())
            && request.any(|ask| ask.may_leave(line) || ask.part == Part::Whole && is_due);
        let counts = is_usual || name.contains('.') || is_sure || is_asked;
        self.run += usize::from(counts);
        let is_run = counts && self.run > 1;
        if is_run {
            marks.settle(|when| when == When::IfRun, Some(true));
        }
        let when = if is_sure || is_run || is_asked || is_config_url(line) { When::Now } else { When::IfRun };
        let is_quoted = is_declared || request.any(|ask| ask.listing == Listing::Declarations);
        let quote = open_quote(value, None).filter(|_| is_quoted && (is_sure || is_asked));
        let shown = if is_quoted || value.ends_with(['"', '\'']) { unquoted(value) } else { value };
        // A value may start with a line break.
        let has_more = quote.is_some() || inherited.is_some_and(|known| known.contains('\n'));
        if is_secret(name, shown) || has_more && is_secret_name(name) {
            marks.add(shown, when);
            let is_one_line = is_quoted || inherited.is_some() || request.any(|ask| ask.listing == Listing::Config);
            self.open = quote.or((has_more || !is_one_line).then_some('='));
        }
        Some(when)
    }

    /// The line is not a listing's.
    pub fn end_run(&mut self, marks: &mut Marks) {
        if self.run > 0 || !marks.waiting.is_empty() {
            marks.settle(|when| when == When::IfRun, Some(false));
            *self = Self { has_had_run: self.has_had_run || self.run > 1, ..Self::default() };
        }
    }
}

/// Whether a line that is no assignment is a listing's all the same.
fn read_other(line: &str, request: &Request, marks: &mut Marks) -> bool {
    // `ps e` and `echo $(env)` put a whole environment in one line.
    let has_variables = |least: usize| variables_in(line).nth(least - 1).is_some();
    if request.asks.is_empty() {
        return has_variables(3) || is_config_url(line);
    }
    let (text, is_config) = (line.trim(), request.any(|ask| ask.listing == Listing::Config));
    let is_cut = request.any(|ask| ask.may_leave(line));
    if request.is_alone() && (is_cut || is_config) && !request.any(|it| it.listing >= Listing::Objects) {
        marks.hide(reshaped_secret(text).unwrap_or_default());
    }
    let is_word = !text.contains([' ', '{']) && (text.contains('@') || !text.contains("://") || request.gives_values());
    let is_bare = is_word || text.starts_with("-----BEGIN ");
    has_variables(if is_cut { 1 } else { 3 })
        || is_config_url(line)
        || is_bare && (is_cut || is_config && text.contains('@'))
        || is_config && line.contains(" Token")
}

/// `origin<TAB>URL (fetch)`, `remote.origin.url=URL`, `registry = "URL"`, or a repository's URL alone.
fn is_config_url(line: &str) -> bool {
    let Some((before, url)) = line.contains('@').then(|| line.split_once("://")).flatten() else { return false };
    let key_and_gap = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == '+');
    let key = key_and_gap.trim_end_matches([' ', '\t', '=', ':', '"', '\'']);
    let (gap, key) = (&key_and_gap[key.len()..], key.rsplit('\t').next().unwrap_or(key).trim_start());
    let is_dotted = key.contains('.') && key.starts_with(char::is_lowercase) && !gap.contains(':');
    let is_source = ["registry", "proxy", "index-url"].iter().any(|end| key.to_lowercase().ends_with(end));
    matches!(url.split(' ').nth(1), Some("(fetch)" | "(push)"))
        || matches!(key, "Fetch URL" | "Push  URL")
        || key_and_gap.is_empty() && url.ends_with(".git")
        || !key.contains([' ', '(']) && (is_dotted || is_source)
}

/// What a filter has left of a secret: a line of a key that `sort` scattered, or `NAME: value` from awk.
fn reshaped_secret(line: &str) -> Option<&str> {
    let Some((name, value)) = line.split_once([' ', '\t']).or(line.split_once(':')) else {
        return (line.len() >= 40 && is_base64(line) && !is_path(line)).then_some(line);
    };
    let value = unquoted(value.trim_start_matches([' ', '\t', '=']).trim_end_matches(','));
    let is_length = value.len() <= 4 && is_number(value);
    let says_presence = value.split(' ').any(|word| matches!(word, "set" | "unset" | "present" | "chars"));
    (is_secret(name, value) && !is_length && !says_presence).then_some(value)
}

/// The quote that a shell would be in after `text`: `'`, `"`, or `$` for `$'`.
fn open_quote(text: &str, mut quote: Option<char>) -> Option<char> {
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None | Some('"' | '$'), '\\') => _ = chars.next(),
            (None, '$') if chars.next_if_eq(&'\'').is_some() => quote = Some('$'),
            (None, '\'' | '"') => quote = Some(c),
            (Some('\'' | '$'), '\'') | (Some('"'), '"') => quote = None,
            _ => {}
        }
    }
    quote
}

/// The indent or a word such as `declare -x`, the name and the value.
fn assignment(line: &str) -> Option<(&str, &str, &str)> {
    let (start, value) = line.split_once('=')?;
    // What `grep -n`, `nl`, `diff` and `git config --show-origin` put in front.
    let start = start.split_once('\t').filter(|(label, _)| !label.is_empty()).map_or(start, |(_, rest)| rest);
    let numbered = start.split_once([':', '-']).filter(|(number, _)| is_number(number)).map(|(_, rest)| rest);
    let start = numbered.or(start.strip_prefix("< ")).or(start.strip_prefix("> ")).unwrap_or(start);
    let (before, name) = start.split_at(start.rfind([' ', '\t']).map_or(0, |space| space + 1));
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || "_-.%:/@".contains(c))
        && (before.trim_start().is_empty() || before.split(' ').next().is_some_and(|word| DECLARERS.has(word)));
    // The last line of a base64 text ends in padding.
    let is_padding = || matches!(value, "" | "=") && line.len().is_multiple_of(4) && is_base64(line);
    (is_name && (is_upper_case(name) || !is_padding())).then_some((before, name, value))
}
