//! Credentials that show what they are, whatever their name: tokens, passwords in URLs and private keys.

use super::names::{is_placeholder, is_secret};
use super::{Spans, span_of};

/// A prefix, and how many characters at least follow it in a token.
const PREFIXES: &[(&str, usize)] = &[
    ("ghp_", 16),
    ("gho_", 16),
    ("ghu_", 16),
    ("ghs_", 16),
    ("ghr_", 16),
    ("github_pat_", 16),
    ("glpat-", 16),
    ("glrt-", 16),
    ("gldt-", 16),
    ("sk-ant-", 12),
    ("sk-proj-", 12),
    ("sk_live_", 12),
    ("sk_test_", 12),
    ("rk_live_", 12),
    ("whsec_", 16),
    ("xoxb-", 12),
    ("xoxp-", 12),
    ("xoxa-", 12),
    ("xoxs-", 12),
    ("xoxr-", 12),
    ("xapp-", 20),
    ("AIza", 30),
    ("ya29.", 20),
    ("GOCSPX-", 16),
    ("pypi-AgE", 20),
    ("dop_v1_", 20),
    ("dckr_pat_", 16),
    ("shpat_", 20),
    ("hvs.", 20),
    ("lin_api_", 20),
    ("tskey-", 16),
    ("sntrys_", 20),
    ("AGE-SECRET-KEY-", 20),
    ("SG.", 50),
];
/// These also begin harmless names such as `npm_config_cache`, so a long unbroken run must follow.
const SHORT_PREFIXES: &[(&str, usize)] =
    &[("sk-", 20), ("npm_", 30), ("hf_", 30), ("gsk_", 30), ("xai-", 30), ("sbp_", 30), ("AKIA", 16), ("ASIA", 16)];
/// What follows these is the secret.
const LEADS: &[&str] =
    &["Bearer ", "bearer ", "Basic ", "Token found: ", "hooks.slack.com/services/", "discord.com/api/webhooks/"];

fn in_token(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

pub fn is_base64(text: &str) -> bool {
    let body = text.trim_end_matches('=');
    !body.is_empty() && body.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

pub fn tokens(line: &str, spans: &mut Spans) {
    for word in line.split(|c| !in_token(c)).filter(|word| word.len() >= 16) {
        let longest_run = |rest: &str| rest.split(['_', '-', '.']).map(str::len).max().unwrap_or(0);
        let is_token =
            PREFIXES.iter().any(|(prefix, least)| word.strip_prefix(prefix).is_some_and(|it| it.len() >= *least))
                || SHORT_PREFIXES
                    .iter()
                    .any(|(prefix, least)| word.strip_prefix(prefix).is_some_and(|it| longest_run(it) >= *least))
                || word.starts_with("eyJ") && word.matches('.').count() >= 2;
        if is_token {
            spans.push(span_of(word.trim_end_matches('.'), line));
        }
    }
    for (at, lead) in LEADS.iter().flat_map(|lead| line.match_indices(lead)) {
        let token = line[at + lead.len()..].split(|c| !in_token(c) && !"+/=~".contains(c)).next().unwrap_or_default();
        if token.len() >= 12 && token.chars().skip(1).any(|c| !c.is_ascii_lowercase() && c != '.') {
            spans.push(span_of(token, line));
        }
    }
}

/// `scheme://user:PASSWORD@host`, and a long token that stands where the user would.
pub fn url_passwords(line: &str, spans: &mut Spans) {
    for rest in line.split("://").skip(1) {
        let url = rest.split([' ', '\t', '"']).next().unwrap_or_default();
        let authority = url.split('/').next().unwrap_or_default();
        // A password with a raw slash, as against a port before a path that holds an at sign.
        let has_port = authority.rsplit(':').next().is_some_and(|port| port.bytes().all(|byte| byte.is_ascii_digit()));
        let scope = if authority.contains('@') || !authority.contains(':') || has_port { authority } else { url };
        let Some((login, _)) = scope.rsplit_once('@') else { continue };
        match login.split_once(':') {
            Some((user, password)) => {
                spans.extend((user.len() >= 32).then(|| span_of(user, line)));
                spans.extend((!is_placeholder(password)).then(|| span_of(password, line)));
            }
            None if login.len() >= 20 && login.contains(|c: char| c.is_ascii_digit()) => {
                spans.push(span_of(login, line));
            }
            None => {}
        }
    }
}

/// `name=value` inside other text: options, query strings, connection strings and Go's `[A=1 B=2]`.
pub fn settings(line: &str, spans: &mut Spans) {
    let mut done = 0;
    for (at, _) in line.match_indices('=') {
        let name = line[..at].rsplit(|c| !in_token(c)).next().unwrap_or_default();
        if at < done || name.is_empty() {
            continue;
        }
        let rest = &line[at + 1..];
        let bare = rest.trim_start_matches(['\'', '"', '\\']);
        let opening = &rest[..rest.len() - bare.len()];
        // In `"NAME=", "OTHER"` the quote closes a string.
        if !super::names::is_secret_name(name) || opening == "\"" && bare.starts_with([',', ']', '}']) {
            continue;
        }
        let length = match opening.chars().rfind(|c| *c != '\\') {
            Some(quote) => bare.find(quote).unwrap_or(bare.len()),
            None if line.starts_with('[') && !line.contains('"') => listed_value_length(bare),
            None => bare.find([' ', '\t', ';', '&', '"', '\'']).unwrap_or(bare.len()),
        };
        let value = bare[..length].trim_end_matches('\\');
        // A function's source, which `set` prints, refers to secrets that it does not hold.
        if !value.starts_with('$') && is_secret(name, value) {
            spans.push(span_of(value, line));
            done = span_of(value, line).end;
        }
    }
}

/// In Go's way of printing a list, a value runs up to the next variable or the closing bracket.
fn listed_value_length(rest: &str) -> usize {
    let starts_a_variable = |text: &str| {
        let name = text.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
        name > 0 && text[name..].starts_with('=')
    };
    let next = rest.match_indices(' ').map(|(at, _)| at).find(|at| starts_a_variable(&rest[at + 1..]));
    next.or_else(|| rest.rfind(']')).unwrap_or(rest.len())
}

/// The bodies of PEM blocks that hold a private key. Certificates and public keys stay.
#[derive(Clone, Default)]
pub struct PrivateKeys {
    is_inside: bool,
}

impl PrivateKeys {
    pub fn read(&mut self, line: &str, spans: &mut Spans) {
        if self.is_inside {
            let text = line.trim();
            let body = text.split("-----END").next().unwrap_or_default();
            // After a grep the end may never come, so the first line of another kind closes the block.
            let is_header = ["Proc-Type:", "DEK-Info:", "Version:", "Comment:"].iter().any(|it| text.starts_with(it));
            let is_body = is_base64(body.trim_start_matches('='));
            self.is_inside = body.len() == text.len() && (is_body || is_header || text.is_empty());
            spans.extend(is_body.then(|| span_of(body, line)));
        }
        for block in line.split("-----BEGIN ").skip(1) {
            let Some((_, rest)) = block.split_once("-----").filter(|(label, _)| label.contains("PRIVATE KEY")) else {
                continue;
            };
            self.is_inside = rest.trim().is_empty();
            let end = rest.find("-----END").or(rest.find('"')).unwrap_or(rest.trim_end().len());
            spans.push(span_of(&rest[..end], line));
        }
    }
}
