//! JSON, YAML and `kubectl describe`, read without trust in their form: a grep or a head may have left any part of
//! them. Indentation says what lies within what, and the engine's JSON reader reads within a line.

use std::mem::take;

use super::extent::{Extent, entry, is_fragment, is_message};
use super::marks::{Marks, When, offset};
use super::names::{is_base64, is_mixed, is_placeholder, is_secret, is_secret_name, is_upper_case, unquoted};
use super::queries::Part;
use super::request::Request;
use super::sources::Listing;
use crate::formats::json::{Value, leading_value};
use crate::text::scan::{WordList, consists_of, is_number};

/// In a reply that carries a secret, these hold it, whatever is in them.
const PAYLOAD_KEYS: WordList = WordList(
    "data stringdata value secretstring secretbinary plaintext keymaterial payload privatekeydata keystring \
    passworddata kubectl.kubernetes.io/last-applied-configuration",
);
/// Where the context is lost and every value is suspect, these still describe the secret and are not part of it.
const METADATA_KEYS: WordList = WordList(
    "apiversion kind name namespace type uid resourceversion creationtimestamp immutable arn id versionid version \
    createddate creationtime lastmodifieddate datatype expiration expireson tokentype keyname permissions tenant",
);

#[derive(Clone, Default)]
pub struct Document {
    pub extent: Extent,
    /// The depth of the member that is being read, and whether this line has had a key.
    depth: usize,
    has_keys: bool,
    /// The depth of the key below which every value is secret, and on what that depends.
    payload: Option<(usize, When)>,
    /// The least indent of a line that goes on with a secret text, and whether it may look like an entry.
    text: Option<(usize, bool)>,
    /// The depth of the current Kubernetes object's keys, and whether it is a Secret, once it has said.
    object: Option<(usize, Option<bool>)>,
    /// The last word that may name the next value: a `name`, an option such as `--password`, or a key alone.
    name: String,
}

impl Document {
    /// `None` if the line is no part of a document; else whether it has keys, so that its values are dealt with.
    pub fn read(&mut self, line: &str, request: &Request, marks: &mut Marks) -> Option<bool> {
        let (last, text) = (self.extent, line.trim_start());
        (self.extent, self.has_keys) = (last.next(line, request), false);
        if matches!(last, Extent::Unsigned(_)) && !matches!(self.extent, Extent::Unsigned(_)) {
            marks.settle(|when| when != When::IfRun, Some(line.starts_with(' ') && self.extent != Extent::Outside));
        }
        // `describe configmap` ends a value with a blank line.
        self.text.take_if(|(least, is_block)| match text {
            "" => *least == 0,
            _ => offset(text, line) < *least || !*is_block && entry(text.trim_start_matches("- ")).is_some(),
        });
        if self.text.is_some() {
            marks.hide(if text.starts_with("-----") { "" } else { text.trim_start_matches("- ") });
            return Some(true);
        }
        let follows_option = self.name.starts_with("--") && line.starts_with(' ');
        if self.extent == Extent::Outside && !is_fragment(line, request) && !follows_option {
            self.leave(None, marks);
            self.payload = None;
            return None;
        }
        let may_be_foreign = text.len() == line.len() || self.payload.is_none() && !request.is_alone();
        if entry(text).is_some_and(|(key, value)| may_be_foreign && is_message(key, value, request)) {
            return None;
        }
        self.read_line(line, request, marks);
        (request.is_alone() || !matches!(self.extent, Extent::Unsigned(_))).then_some(self.has_keys)
    }

    fn read_line(&mut self, line: &str, request: &Request, marks: &mut Marks) {
        let text = line.trim();
        let item = text.trim_start_matches("- ");
        let indent = offset(text, line);
        self.depth = offset(item, line);
        // grep marks what it left out with two dashes.
        if !text.is_empty() {
            self.leave(indent.checked_sub(usize::from(matches!(text, "---" | "--"))), marks);
        }
        match entry(item) {
            None if text == "----" => self.text = is_secret_name(&self.name).then_some((0, true)),
            None if indent == 0 && text.ends_with(" VALUES:") => self.object = Some((0, Some(false))),
            // Go's way to print a map. Where a failed template prints a whole object so, nothing marks a value's end.
            _ if (text.starts_with("map[") || text.starts_with("] ")) && request.has(Listing::Secret, Part::Whole) => {
                let pairs = text.strip_prefix("map[").filter(|pairs| !pairs.contains(['[', '"']));
                let values = pairs.unwrap_or_default().split([' ', ']']).filter_map(|pair| pair.split_once(':'));
                values.map(|(_, value)| value).chain(pairs.is_none().then_some(text)).for_each(|it| marks.hide(it));
                self.has_keys = true;
            }
            Some((key, value)) => self.read_entry(key, value, request, marks),
            None if item.starts_with(['{', '[', '}', ']', '"']) => self.read_inline("", item, request, marks),
            // `describe` gives each argument of a command a line.
            None if self.depth > 0 => _ = self.read_member("", Some(unquoted(item)), request, marks),
            None => {}
        }
    }

    /// Ends the object whose keys lie deeper than `depth`, or any.
    fn leave(&mut self, depth: Option<usize>, marks: &mut Marks) {
        if self.object.take_if(|(keys, _)| depth < Some(*keys)).is_some() {
            marks.settle(|when| when != When::IfRun, None);
        }
    }

    fn read_entry(&mut self, key: &str, value: &str, request: &Request, marks: &mut Marks) {
        // KYAML has a comma after each value.
        let text = unquoted(value.strip_suffix(',').filter(|it| it.ends_with('"')).unwrap_or(value));
        let is_block = value.len() <= 3 && value.starts_with(['|', '>']) && consists_of(&value[1..], "+-123456789");
        if value.starts_with(['{', '[']) && (value.len() == 1 || !is_secret_name(key)) {
            self.read_inline(key, value, request, marks);
        } else if value.is_empty() || is_block {
            let is_inside = self.read_member(key, None, request, marks);
            self.text = (is_block && (is_inside || self.hides(key, "text", request))).then_some((self.depth + 1, true));
            key.clone_into(&mut self.name);
        } else if self.read_member(key, Some(text), request, marks) {
            // A long value is wrapped, or has line breaks. A filter may put another entry where it would go on.
            let is_whole = !request.any(|ask| ask.part >= Part::Passed);
            self.text = (is_whole || request.is_alone()).then_some((self.depth + 1, is_whole));
        }
    }

    /// Reads JSON, what a cut has left of it, or YAML's `{name: A, value: b}`. `key` is that of the first value.
    fn read_inline<'a>(&mut self, mut key: &'a str, mut text: &'a str, request: &Request, marks: &mut Marks) {
        while let Some(start) = text.find(|c| !" \t,:}]".contains(c)).map(|at| &text[at..]) {
            let value;
            (value, text) = leading_value(start).unwrap_or_else(|| {
                let end = start.find([',', ']', '}']).unwrap_or(start.len());
                let end = if start.starts_with('"') { start.len() } else { start[..end].find(": ").unwrap_or(end) };
                (Value::Scalar(start[..end].into()), &start[end..])
            });
            match value.scalar() {
                Some(word) if text.trim_start().starts_with(':') => key = unquoted(&start[..word.len()]),
                _ => self.read_value(take(&mut key), &value, request, marks),
            }
        }
    }

    fn read_value(&mut self, key: &str, value: &Value, request: &Request, marks: &mut Marks) {
        let (members, is_closed): (Vec<_>, _) = match value {
            // A helm release's YAML, in one string.
            Value::Scalar(text) if key == "manifest" => {
                let mut yaml = Self::default();
                unquoted(text).split("\\n").for_each(|line| _ = yaml.read(line, request, marks));
                return yaml.leave(None, marks);
            }
            Value::Scalar(text) => {
                self.read_member(key, Some(unquoted(text)), request, marks);
                return;
            }
            Value::Array { items, is_closed } => (items.iter().map(|item| ("", item)).collect(), is_closed),
            Value::Object { fields, is_closed } => (fields.iter().map(|it| (it.0, &it.1)).collect(), is_closed),
        };
        // Azure wraps its lists in `value`, so a list opens no payload.
        self.read_member(if matches!(value, Value::Array { .. }) { "" } else { key }, None, request, marks);
        self.depth += 1;
        members.into_iter().for_each(|(key, value)| self.read_value(unquoted(key), value, request, marks));
        self.depth -= usize::from(*is_closed);
    }

    /// Reads a scalar, or with `None` the start of what lies below `key`. An element of a list has an empty key.
    /// Returns whether it is secret for sure.
    fn read_member(&mut self, key: &str, value: Option<&str>, request: &Request, marks: &mut Marks) -> bool {
        let depth = self.depth;
        self.has_keys |= !key.is_empty();
        self.leave(Some(depth), marks);
        self.payload.take_if(|(above, _)| depth <= *above);
        let inside = self.payload.map(|(_, when)| when);
        let Some(value) = value else {
            self.name.clear();
            self.payload = self.payload.or_else(|| Some((depth, self.opens_payload(key, request)?)));
            return inside == Some(When::Now);
        };
        if inside.is_none() && key == "kind" && value != "List" && self.object.is_none_or(|(keys, _)| depth <= keys) {
            let is_secret = Some(matches!(value, "Secret" | "SecretList"));
            self.object.replace((depth, is_secret)).inspect(|_| marks.settle(|when| when != When::IfRun, is_secret));
        }
        // The next object may follow with no mark between.
        self.object.take_if(|object| key == "apiVersion" && *object == (depth, Some(false)));
        // A container's environment is a list of `NAME=value`.
        let variable = value.split_once('=').filter(|(name, _)| key.is_empty() && !name.contains(' '));
        let (key, value) = variable.filter(|(name, value)| is_secret(name, value)).unwrap_or((key, value));
        let is_unsigned = matches!(self.extent, Extent::Unsigned(_));
        let now = if is_unsigned && !request.is_alone() { When::IfSecret } else { When::Now };
        let when = self.hides(key, value, request).then_some(now).or(inside).filter(|_| !is_placeholder(value));
        when.inspect(|when| marks.add(value, *when)) == Some(When::Now)
    }

    /// When the values below `key` are secret.
    fn opens_payload(&mut self, key: &str, request: &Request) -> Option<When> {
        let is_unsaid = self.object.is_none_or(|(_, is_secret)| is_secret.is_none());
        if !is_unsaid || !matches!(key, "data" | "stringData") || request.has(Listing::Secret, Part::Lines) {
            return self.holds_payload(key, request).then_some(When::Now);
        }
        self.object.get_or_insert((self.depth, None));
        let is_likely = request.any(|ask| ask.listing == Listing::Manifests || ask.listing >= Listing::Secret);
        Some(if is_likely { When::UnlessHarmless } else { When::IfSecret })
    }

    fn holds_payload(&self, key: &str, request: &Request) -> bool {
        let is_reply = self.extent == Extent::Json(Listing::Secret) || request.has(Listing::Secret, Part::Whole);
        let is_in_secret = self.object.and_then(|(_, is_secret)| is_secret).unwrap_or(is_reply);
        is_in_secret && (PAYLOAD_KEYS.has_in_any_case(key) || key.ends_with("onnectionString"))
            || key.ends_with("-data") && is_secret_name(key)
    }

    /// Whether `value` is secret under `key`, or under the name that came before it.
    pub fn hides(&mut self, key: &str, value: &str, request: &Request) -> bool {
        let (lower, renames) = (key.to_lowercase(), |field| request.renames(key, field));
        let is_name = matches!(&*lower, "name" | "key" | "parameterkey" | "optionname");
        // A query may have given a setting's `name` and `value` other keys or none, or put the value first.
        let follows = self.name.starts_with('-') || is_upper_case(&self.name) && !is_upper_case(value);
        let is_next = key.is_empty() && follows && !value.starts_with('-');
        let is_value = is_next || matches!(&*lower, "value" | "parametervalue") || renames("value");
        let is_paired = renames("value") && self.name.is_empty() || is_value && is_secret(&take(&mut self.name), value);
        if is_name || key.is_empty() || renames("name") {
            value.clone_into(&mut self.name);
        }
        // A secret's data may have a key such as `name`. No object is called like a padded or mixed-case base64 text.
        let is_encoded = value.len().is_multiple_of(4) && is_base64(value) && (value.ends_with('=') || is_mixed(value));
        let is_metadata = || METADATA_KEYS.iter().any(|it| it == lower && !(is_encoded && key == it) || renames(it));
        let is_described = || is_metadata() || request.spells(value) || key != lower && is_number(value);
        // A query, or a filter of a secret, leaves values with no key above them to say that they are secret.
        let lacks_context = request.has(Listing::Secret, Part::Lines) || request.has(Listing::Objects, Part::Values);
        let is_suspect = request.has(Listing::Secret, Part::Payload) || lacks_context && !is_described();
        let is_hidden = !key.is_empty() && (is_suspect || self.holds_payload(key, request)) && !is_placeholder(value);
        is_paired || is_hidden || !is_name && is_secret(key, value)
    }
}
