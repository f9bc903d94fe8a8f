//! Where a document of a tool begins and ends among the lines of other programs.

use super::names::is_upper_case;
use super::request::{Ask, Request};
use super::sources::Listing;
use super::values::is_complaint;
use crate::text::scan::{WordList, fits, has_alarm, starts_with_any};

/// A reply that nobody asked for by name must show what it is within this many lines, or strings of one line.
const SIGN_WITHIN: usize = 64;
/// Keys of a log's records, which are JSON too.
const LOG_KEYS: WordList = WordList("level severity msg message time timestamp ts @timestamp");
/// The only keys of Kubernetes and Compose that have a value beside them at the margin.
const TOP_KEYS: WordList = WordList("apiVersion kind type immutable name version");

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    #[default]
    Outside,
    /// JSON that may still show itself to be a tool's reply, in so many more lines.
    Unsigned(usize),
    /// With what its own keys say of it.
    Json(Listing),
    /// Also `kubectl describe`.
    Yaml,
}

impl Extent {
    /// Where this line stands, given where the last one did.
    pub fn next(self, line: &str, request: &Request) -> Self {
        let is_asked = request.any(|ask| ask.listing >= Listing::Objects);
        let is_indented = line.starts_with([' ', '\t']) || line.is_empty();
        let strings = || line.split('"').skip(1).step_by(2).take(SIGN_WITHIN);
        let signed = || strings().filter_map(sign).max();
        match self {
            Self::Unsigned(left @ 1..) if is_indented => signed().map_or(Self::Unsigned(left - 1), Self::Json),
            Self::Json(listing) if is_indented => Self::Json(signed().map_or(listing, |it| it.max(listing))),
            Self::Yaml if is_indented || starts_with_any(line, &["- ", "--", "#", "Data", "===="]) => self,
            _ if matches!(line, "{" | "[") || starts_with_any(line, &["{\"", "{ \"", "[{", "[ {", "[\""]) => {
                let is_reply = is_asked && !strings().take(12).any(|key| LOG_KEYS.has(key));
                let unsigned = if line.len() == 1 { Self::Unsigned(SIGN_WITHIN) } else { Self::Outside };
                signed().or(is_reply.then_some(Listing::Objects)).map_or(unsigned, Self::Json)
            }
            _ if opens_yaml(line) || self.is_yaml(line, is_asked, request) => Self::Yaml,
            _ => Self::Outside,
        }
    }

    fn is_yaml(self, line: &str, is_asked: bool, request: &Request) -> bool {
        // `describe` ends with its events, which hold no secret.
        let Some((key, value)) = entry(line.trim_start()).filter(|(key, _)| *key != "Events") else { return false };
        let is_open = self == Self::Yaml;
        let is_flat = request.any(|ask| matches!(&*ask.program.name, "aws" | "az" | "gcloud" | "helm"));
        let is_aligned = line.contains(":  ") && line.starts_with(key) && (is_open || key == "Name");
        let belongs = is_open && (value.is_empty() || TOP_KEYS.has(key) || is_flat)
            || is_asked && (value.is_empty() || is_aligned || is_flat && line.starts_with(key));
        belongs && !is_message(key, value, request)
    }
}

/// Whether a listing that nobody asked for could start with this line.
pub fn may_start_listing(line: &str) -> bool {
    memchr::memchr2(b'=', b'@', line.as_bytes()).is_some() || line.starts_with(['{', '[']) || opens_yaml(line)
}

fn opens_yaml(line: &str) -> bool {
    line.starts_with("apiVersion: ") || line == "kind: Secret"
}

/// Whether a line outside any document may be a part of one that the command asks for.
pub fn is_fragment(line: &str, request: &Request) -> bool {
    let item = || line.trim_start_matches([' ', '-', '"']);
    let has_variable = || line.starts_with(' ') && item().split_once([':', '=']).is_some_and(|it| is_upper_case(it.0));
    let has_form = || match entry(line.trim_start_matches([' ', '-'])) {
        Some((key, value)) => !is_message(key, value, request),
        None => starts_with_any(line.trim_start(), &["\"", "{", "-", "map[", "] "]),
    };
    let may_be_left = |ask: &Ask| request.is_alone() || has_variable() || ask.may_leave(line) && has_form();
    request.any(|ask| ask.listing >= Listing::Objects && may_be_left(ask))
}

/// What a key or a value says of the reply that has it.
fn sign(string: &str) -> Option<Listing> {
    match string {
        "SecretString" | "SecretBinary" | "SecureString" | "KeyMaterial" | "keyName" => Some(Listing::Secret),
        "AccessKeyId" | "SecretAccessKey" | "authorizationData" | "expiresOn" => Some(Listing::Credentials),
        "apiVersion" | "FunctionArn" | "taskDefinitionArn" | "slotSetting" | "ResolvConfPath" => Some(Listing::Objects),
        _ => fits(string, "https://*.vault.azure.net/secrets/*").then_some(Listing::Secret),
    }
}

/// `Expected: …`, `zsh: command not found` and, beside other programs, `password: authentication failed`.
pub fn is_message(key: &str, value: &str, request: &Request) -> bool {
    let is_tool = key.ends_with("sh") || WordList("aws az gcloud kubectl oc gh docker jq yq base64 awk sed").has(key);
    let may_be_logged = !request.is_alone() && !is_upper_case(key) && !value.contains(|c| "0123456789@".contains(c));
    let says_why = || has_alarm(value) || is_complaint(value) || matches!(value, "expired" | "required" | "rejected");
    WordList("error warning usage hint expected received actual got want").has_in_any_case(key)
        || (is_tool && value.contains(' ') || may_be_logged) && says_why()
}

/// YAML's `key: value`.
pub fn entry(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-' | '.' | '/'))?);
    let value = rest.strip_prefix(':').filter(|value| value.is_empty() || value.starts_with([' ', '\t']))?;
    (!key.is_empty()).then(|| (key, value.trim()))
}
