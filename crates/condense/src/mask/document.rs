//! JSON, YAML and `kubectl describe`, read line by line and without trust in their form: a grep or a head may have
//! left any part of them.

use super::names::{is_placeholder, is_secret, is_secret_name};
use super::objects::Objects;
use super::patterns::is_base64;
use super::plan::Plan;
use super::values::is_complaint;
use super::{Spans, span_of};
use crate::text::scan::{closing_quote, consists_of, has_alarm, is_among};

/// In a reply that carries a secret, these hold it, whatever is in them.
const PAYLOAD_KEYS: &str = "data stringdata value secretstring secretbinary plaintext keymaterial payload \
    privatekeydata keystring passworddata kubectl.kubernetes.io/last-applied-configuration";
/// Where the context is lost and every value is suspect, these still describe the secret and are not part of it.
const METADATA_KEYS: &str = "apiversion kind name namespace type uid resourceversion creationtimestamp immutable arn \
    id versionid version createddate creationtime lastmodifieddate datatype expiration expireson tokentype keyname \
    permissions";
/// These start their error messages with their own name.
const TOOLS: &str = "aws az gcloud kubectl oc gh docker ssh jq yq base64 awk sed cut grep";
const MAX_DEPTH: usize = 256;

#[derive(Clone, Default)]
pub struct Document {
    /// For each open JSON object or array: whether all that it holds is secret.
    nesting: Vec<bool>,
    /// The indent of the YAML key below which every value is secret, and of the one whose secret text goes on.
    mapping: Option<usize>,
    text: Option<usize>,
    /// Whether a filter may have put another entry where that text would go on.
    is_text_unsure: bool,
    described: Described,
    objects: Objects,
    /// The last `name`, for the `value` that follows it.
    pair_name: String,
    /// The last string of a list, if that is an option such as `--password`.
    option: Option<String>,
}

/// `describe configmap` gives a key, a rule of dashes, and the value up to a blank line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Described {
    #[default]
    Other,
    SecretKey,
    SecretValue,
}

impl Document {
    /// Whether the line has keys, so that its values are dealt with.
    pub fn read(&mut self, line: &str, plan: &Plan, spans: &mut Spans) -> bool {
        let text = line.trim_start();
        self.described = match self.described {
            Described::SecretKey if text == "----" => Described::SecretValue,
            Described::SecretValue if !text.is_empty() => {
                spans.push(span_of(text, line));
                return true;
            }
            _ if line.strip_suffix(':').is_some_and(is_secret_name) => Described::SecretKey,
            _ => Described::Other,
        };
        if text.is_empty() {
            return false;
        }
        let indent = line.len() - text.len();
        self.mapping = self.mapping.filter(|above| indent > *above || indent == *above && text.starts_with("- "));
        self.objects.follow(text, indent);
        let item = text.trim_start_matches("- ");
        self.text = self.text.filter(|above| indent > *above && !(self.is_text_unsure && yaml_entry(item).is_some()));
        if self.text.is_some() {
            spans.extend((!item.starts_with("-----")).then(|| span_of(item, line)));
            return true;
        }
        if plan.payload && (text.starts_with("map[") || text.starts_with("] ") && text.contains("map[")) {
            read_go_map(text, line, plan, spans);
            return true;
        }
        match yaml_entry(item) {
            Some((key, value)) => self.read_yaml(line, key, value, plan, spans),
            None if item.len() < text.len() && !item.starts_with(['{', '[']) => {
                self.read_item(item.trim_matches(['"', '\'']), self.mapping.is_some(), line, spans);
                false
            }
            // `describe` gives each argument of a command a line.
            None if indent > 0
                && !text.starts_with(['"', '{', '[', '}', ']'])
                && (self.option.is_some() || is_option(text)) =>
            {
                self.read_item(text, false, line, spans);
                false
            }
            None => {
                if plan.manifests && item.len() < text.len() {
                    self.read_flow(item, false, line, plan, spans);
                }
                self.read_json(line, line, plan, spans)
            }
        }
    }

    fn read_yaml(&mut self, line: &str, key: &str, value: &str, plan: &Plan, spans: &mut Spans) -> bool {
        // `error: …` and `zsh: command not found` are no entries.
        let is_message = is_among("error warning usage hint", &key.to_lowercase())
            || key.ends_with("sh") && is_complaint(value)
            || is_among(TOOLS, key) && has_alarm(value) && value.contains(' ');
        if line.starts_with(key) && is_message {
            return false;
        }
        let (indent, is_inside) = (span_of(key, line).start, self.mapping.is_some());
        // KYAML has braces around a mapping, and a comma after each value.
        let text = value.strip_suffix("\",").unwrap_or(value).trim_matches(['"', '\'']);
        (self.option, self.is_text_unsure) = (None, false);
        if matches!(value, "" | "{") {
            if !is_inside && self.opens_payload(key, plan) {
                self.mapping = Some(indent);
            }
        } else if value.len() <= 3 && value.strip_prefix(['|', '>']).is_some_and(|it| consists_of(it, "+-123456789")) {
            if is_inside || self.hides(key, "text", plan) {
                self.text = Some(indent);
            }
        } else if is_inside && !is_placeholder(text) || self.hides(key, text, plan) {
            spans.push(span_of(text, line));
            // A long value is wrapped, or has line breaks.
            self.text = Some(indent).filter(|_| !plan.is_filtered || plan.is_alone);
            self.is_text_unsure = plan.is_filtered;
        } else if value.starts_with(['{', '[']) {
            if plan.manifests {
                self.read_flow(value, self.opens_payload(key, plan), line, plan, spans);
            }
            self.read_json(value, line, plan, spans);
        }
        true
    }

    /// YAML's `{name: A, value: b}` and `[--password, b]`, which no tool prints but people write.
    fn read_flow(&mut self, text: &str, is_inside: bool, line: &str, plan: &Plan, spans: &mut Spans) {
        let bare = |text| str::trim_matches(text, [' ', '"', '\'']);
        for part in text.split(['{', '}', '[', ']', ',']).map(str::trim).filter(|part| !part.is_empty()) {
            match yaml_entry(part).map(|(key, value)| (key, bare(value))) {
                Some((key, value)) if is_inside || self.hides(key, value, plan) => spans.push(span_of(value, line)),
                Some(_) => {}
                None => self.read_item(bare(part), is_inside, line, spans),
            }
        }
    }

    /// `text` is a part of `line`.
    fn read_json(&mut self, mut text: &str, line: &str, plan: &Plan, spans: &mut Spans) -> bool {
        let (mut key, mut has_keys) = (None, false);
        while let Some(at) = text.find(['"', '{', '[', '}', ']', ',']) {
            let is_inside = self.nesting.last() == Some(&true);
            let (sign, rest) = (text.as_bytes()[at], &text[at + 1..]);
            text = rest;
            match sign {
                b'"' => {
                    let (string, after) = split_string(rest);
                    text = after;
                    if let Some(value) = after.trim_start().strip_prefix(':').map(str::trim_start) {
                        (key, has_keys) = (Some(string), true);
                        let number = value.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
                        let is_hidden = is_secret(string, number) || plan.is_all_payload && !is_placeholder(number);
                        spans.extend(is_hidden.then(|| span_of(number, line)));
                        continue;
                    }
                    match key.take() {
                        Some(key) if is_inside || self.hides(key, string, plan) => spans.push(span_of(string, line)),
                        Some("manifest") if plan.manifests => read_quoted_yaml(string, line, plan, spans),
                        Some(_) => self.read_embedded(string, line, spans),
                        None => self.read_item(string, is_inside, line, spans),
                    }
                }
                b'{' | b'[' if self.nesting.len() < MAX_DEPTH => {
                    // Azure wraps its lists in `value`.
                    let opens_payload = key.take().is_some_and(|key| sign == b'{' && self.opens_payload(key, plan));
                    self.nesting.push(is_inside || opens_payload);
                }
                b'}' | b']' => {
                    self.nesting.pop();
                    // A renamed value may come first in its object, and must not take the name of the one before.
                    if !plan.renamed.is_empty() {
                        self.pair_name.clear();
                    }
                    self.option = None;
                }
                _ => key = None,
            }
        }
        has_keys
    }

    /// An element of a list: `NAME=value` in a container's environment, or an argument of its command.
    fn read_item(&mut self, item: &str, is_inside: bool, line: &str, spans: &mut Spans) {
        let follows_option =
            self.option.take().is_some_and(|option| !item.starts_with('-') && is_secret(&option, item));
        match item.split_once('=').filter(|(name, _)| !name.contains(' ')) {
            _ if is_inside || follows_option => spans.push(span_of(item, line)),
            Some((name, value)) if is_secret(name, value) => spans.push(span_of(value, line)),
            None if item.starts_with('-') => self.option = Some(item.to_owned()),
            _ => self.read_embedded(item, line, spans),
        }
    }

    /// JSON inside a JSON string, where each quote has a backslash.
    fn read_embedded(&self, string: &str, line: &str, spans: &mut Spans) {
        let parts: Vec<&str> = string.split("\\\"").collect();
        for entry in parts.windows(3).filter(|entry| entry[1].trim() == ":" && is_secret(entry[0], entry[2])) {
            spans.push(span_of(entry[2], line));
        }
    }

    /// Whether every value in the mapping under `key` is secret.
    fn opens_payload(&self, key: &str, plan: &Plan) -> bool {
        holds_payload(key, plan)
            || plan.manifests && is_among("data stringData", key) && self.objects.may_be_in_a_secret()
    }

    pub fn hides(&mut self, key: &str, value: &str, plan: &Plan) -> bool {
        if let Some(column) = plan.columns.iter().find(|column| column.title == key) {
            return column.is_secret && !is_placeholder(value);
        }
        let key = match plan.renamed.iter().find(|(title, _)| title == key) {
            // Its name comes later, if at all.
            Some((_, "value")) if self.pair_name.is_empty() => return !is_placeholder(value),
            renamed => renamed.map_or(key, |(_, key)| key),
        };
        let lower = key.to_lowercase();
        let may_be_data = plan.lost_context && key == lower && looks_encoded(value);
        if (plan.is_all_payload || may_be_data) && !is_placeholder(value) {
            return true;
        }
        if is_among("name key parameterkey optionname", &lower) {
            value.clone_into(&mut self.pair_name);
            return plan.lost_context && lower == "key";
        }
        let is_pair =
            is_among("value parametervalue", &lower) && is_secret(&std::mem::take(&mut self.pair_name), value);
        let is_suspect = plan.lost_context && !is_among(METADATA_KEYS, &lower);
        is_pair || is_secret(key, value) || (is_suspect || holds_payload(key, plan)) && !is_placeholder(value)
    }
}

/// A YAML document in a JSON string.
fn read_quoted_yaml(string: &str, line: &str, plan: &Plan, spans: &mut Spans) {
    let mut document = Document::default();
    for part in string.split("\\n") {
        let (start, mut within) = (span_of(part, line).start, Spans::new());
        document.read(part, plan, &mut within);
        spans.extend(within.into_iter().map(|span| start + span.start..start + span.end));
    }
}

/// Go's `map[a:1 b:2]`. A template that fails prints the whole object so, and nothing marks where a value ends.
fn read_go_map(text: &str, line: &str, plan: &Plan, spans: &mut Spans) {
    match text.strip_prefix("map[").filter(|pairs| !pairs.contains(['[', '"'])) {
        Some(pairs) if plan.lost_context => {
            let values = pairs.split([' ', ']']).filter_map(|pair| pair.split_once(':'));
            spans.extend(values.map(|(_, value)| span_of(value, line)));
        }
        Some(_) => {}
        None => spans.push(span_of(text, line)),
    }
}

fn is_option(text: &str) -> bool {
    text.starts_with('-') && !text.contains([' ', '='])
}

/// A secret's data may have a key such as `name`. No object is called like a padded or mixed-case base64 text.
fn looks_encoded(value: &str) -> bool {
    let is_mixed = value.contains(char::is_uppercase) && value.contains(|c: char| c.is_ascii_digit());
    value.len().is_multiple_of(4) && is_base64(value) && (value.ends_with('=') || is_mixed)
}

fn holds_payload(key: &str, plan: &Plan) -> bool {
    plan.payload && is_among(PAYLOAD_KEYS, &key.to_lowercase())
        || key.ends_with("-data") && is_secret_name(key)
        || key.ends_with("onnectionString") && plan.payload
}

fn yaml_entry(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    let is_key = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    (is_key && (value.is_empty() || value.starts_with([' ', '\t']))).then(|| (key, value.trim()))
}

/// The content of a JSON string whose opening quote is behind, and what follows it.
fn split_string(text: &str) -> (&str, &str) {
    closing_quote(text).map_or((text, &text[text.len()..]), |end| (&text[..end], &text[end + 1..]))
}
