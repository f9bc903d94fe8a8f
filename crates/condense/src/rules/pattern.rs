//! A user's regex in JavaScript's dialect, compiled when first used.

use std::sync::OnceLock;

use crate::text::scan::consists_of;
use regress::{Match, Regex};

/// The compiler recurses, and a stack overflow cannot be caught.
const MAX_BYTES: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Pattern {
    source: String,
    compiled: OnceLock<Result<Regex, String>>,
}

impl Pattern {
    pub fn new(source: &str) -> Self {
        Self { source: source.to_owned(), compiled: OnceLock::new() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// Why it does not compile.
    pub fn fault(&self) -> Option<&str> {
        self.compiled().as_ref().err().map(String::as_str)
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled().as_ref().is_ok_and(|regex| regex.find(text).is_some())
    }

    /// Whether it can match at all, judged without compiling: `^make` needs a text that starts with `make`.
    pub fn may_match(&self, text: &str) -> bool {
        let Some(rest) = self.source.strip_prefix('^').filter(|rest| !rest.contains('|')) else { return true };
        let literal = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b" -_/".contains(byte)).count();
        let is_optional = rest[literal..].starts_with(['?', '*', '{']);
        text.starts_with(&rest[..literal.saturating_sub(usize::from(is_optional))])
    }

    pub fn replace_all(&self, text: String, template: &str) -> String {
        match self.compiled() {
            Ok(regex) => regex.replace_all_with(&text, |found| expand(template, found, &text)),
            Err(_) => text,
        }
    }

    fn compiled(&self) -> &Result<Regex, String> {
        self.compiled.get_or_init(|| {
            if self.source.len() > MAX_BYTES {
                return Err(format!("it is longer than {MAX_BYTES} bytes"));
            }
            let leading = self.source.strip_prefix("(?").and_then(|rest| rest.split_once(')'));
            let leading = leading.filter(|(flags, _)| !flags.is_empty() && consists_of(flags, "imsu"));
            let (flags, body) = leading.unwrap_or(("", &self.source));
            Regex::with_flags(body, flags).map_err(|error| error.to_string())
        })
    }
}

/// Fills in `$1`, `$<name>`, `$&`, `` $` ``, `$'` and `$$` as JavaScript's `replace` does.
fn expand(mut template: &str, found: &Match, text: &str) -> String {
    let group = |range: Option<std::ops::Range<usize>>| range.map_or("", |range| &text[range]);
    let mut out = String::new();
    while let Some((before, rest)) = template.split_once('$') {
        let number = |digits: usize| {
            let digits = rest.get(..digits).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))?;
            let index = digits.parse().ok().filter(|index| (1..=found.captures.len()).contains(index))?;
            Some((group(found.group(index)), digits.len()))
        };
        let named = || {
            let (name, _) = rest.strip_prefix('<')?.split_once('>')?;
            found.named_groups().next().map(|_| (group(found.named_group(name)), name.len() + 2))
        };
        let (value, length) = match rest.bytes().next() {
            Some(b'$') => ("$", 1),
            Some(b'&') => (found.as_str(text), 1),
            Some(b'`') => (&text[..found.start()], 1),
            Some(b'\'') => (&text[found.end()..], 1),
            _ => number(2).or_else(|| number(1)).or_else(named).unwrap_or(("$", 0)),
        };
        out.extend([before, value]);
        template = &rest[length..];
    }
    out + template
}
