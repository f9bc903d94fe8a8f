//! Masking by value: the secrets that the call's own environment holds, wherever they are printed.

use memchr::memmem::Finder;
use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::{Marks, offset};
use super::names::{Secrecy, is_path, is_random, is_secret, secrecy};
use super::patterns::find;

/// An unfinished line is held back if it ends in this much of a secret.
const MIN_START: usize = 4;

#[derive(Clone, Default)]
pub struct Known {
    pub variables: FxHashMap<String, String>,
    /// Secrets that nothing else would look like.
    distinctive: Vec<Finder<'static>>,
    /// The others, such as the password `postgres`, which are masked only after the name of their variable: that name,
    /// the value up to the end of the secret, and where the secret starts.
    common: Vec<(Finder<'static>, String, usize)>,
    /// Those after the first, of secrets that have several. `env | sort` scatters them.
    pub later_lines: FxHashSet<String>,
}

impl Known {
    pub fn new(variables: &[(String, String)]) -> Self {
        let mut known = Self { variables: variables.iter().cloned().collect(), ..Self::default() };
        let finder = |text: &str| Finder::new(text).into_owned();
        let is_naming = |name: &str| ["USER", "NAME", "DB", "DATABASE", "HOST"].iter().any(|it| name.ends_with(it));
        for (name, value) in variables {
            let is_whole = is_secret(name, value) || value.contains("PRIVATE KEY-");
            let mut secrets = if is_random(value) || value.contains([':', '=']) { find(value) } else { Vec::new() };
            secrets.extend(value.lines().map(str::trim).filter(|line| is_whole && !line.starts_with("-----")));
            known.later_lines.extend(value.lines().skip(1).filter(|_| is_whole).map(str::to_owned));
            for secret in secrets.into_iter().filter(|secret| !secret.is_empty()) {
                // A person's choice counts if it is long, and not also the name of a user or a database.
                let is_odd = secret.len() >= 16 || secret.len() >= 12 && secret.contains(char::is_numeric);
                let is_chosen = is_odd && !value.contains('\n') && (!is_whole || secrecy(name) == Some(Secrecy::Sure));
                let is_reused = || variables.iter().any(|it| is_naming(&it.0) && it.1 == secret);
                if (is_random(secret) || is_chosen && !is_reused()) && !is_path(secret) {
                    known.distinctive.push(finder(secret));
                } else if let Some(start) = value.get(..offset(secret, value)).filter(|start| !start.contains('\n')) {
                    known.common.push((finder(name), [start, secret].concat(), start.len()));
                }
            }
        }
        known
    }

    /// A quick look at many lines at once.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        let names = self.common.iter().map(|(name, ..)| name);
        self.distinctive.iter().chain(names).any(|finder| finder.find(text).is_some())
    }

    pub fn read(&self, line: &str, marks: &mut Marks) {
        for secret in &self.distinctive {
            secret.find_iter(line.as_bytes()).for_each(|at| marks.hide(&line[at..at + secret.needle().len()]));
        }
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        for (name, value, start) in &self.common {
            for at in name.find_iter(line.as_bytes()).filter(|at| !line[..*at].ends_with(in_word)) {
                // `NAME=value`, `'NAME': 'value'`, `NAME -> value`.
                let after = &line[at + name.needle().len()..];
                let gap = after.len() - after.trim_start_matches([' ', '\t', '=', ':', '\'', '"', '-', '>', '|']).len();
                let is_value = |rest: &&str| rest.strip_prefix(value).is_some_and(|rest| !rest.starts_with(in_word));
                let rest = (1..=gap).map(|gap| &after[gap..]).find(is_value);
                marks.hide(rest.map_or("", |rest| &rest[*start..value.len()]));
            }
        }
    }

    /// How many bytes at the end of `text` may be the start of a secret.
    pub fn open_end(&self, text: &[u8]) -> usize {
        let secrets = self.distinctive.iter().map(Finder::needle);
        let starts = secrets.flat_map(|secret| (MIN_START..secret.len()).map(|end| &secret[..end]));
        starts.filter(|start| text.ends_with(start)).map(<[u8]>::len).max().unwrap_or(0)
    }
}
