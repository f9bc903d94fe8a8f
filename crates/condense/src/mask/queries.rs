//! What a `--query`, a template or a jq filter picks from a reply, as far as its words tell.

use super::names::{is_secret_name, words};
use crate::command::Program;
use crate::text::scan::{contains_any, is_among};

/// A query that ends in one of these picks no secret.
const DESCRIBING: &str = "name names namespace arn id type kind version timestamp date expiration on labels metadata \
    tenant subscription enabled uid";
/// These close a template or lay it out: `{"\n"}{end}`, `@tsv`.
const LAYOUT: &str = "end n t tsv csv";
const PAYLOAD: &str = "data string binary value";

/// One of several things that a query picks for each row.
#[derive(Clone)]
pub struct Column {
    pub title: String,
    pub is_secret: bool,
}

/// The value of an option, written `-o json`, `-o=json` or `-ojson`.
pub fn option<'a>(program: &'a Program, names: &[&str]) -> Option<&'a str> {
    program.args.iter().enumerate().find_map(|(at, arg)| {
        let (name, rest) = names.iter().find_map(|name| Some((name, arg.strip_prefix(name)?)))?;
        match rest {
            "" => program.args.get(at + 1).map(String::as_str),
            _ => rest.strip_prefix('=').or((name.len() == 2).then_some(rest)),
        }
    })
}

/// The expression by which the program itself picks parts of its reply.
pub fn query(program: &Program) -> Option<&str> {
    let format =
        option(program, &["-o", "--output", "--format", "-f"]).filter(|format| format.contains(['=', '{', '(']));
    option(program, &["--query", "--template"]).or(format)
}

pub fn jq_filter(program: &Program) -> Option<&str> {
    is_among("jq yq", &program.name).then(|| program.operands(&[]).next()).flatten()
}

pub fn names_a_secret(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(is_secret_name)
}

/// Whether a path of the query has a secret's name, and does not go on to describe it, as `.secrets[0].name` does.
pub fn leads_to_a_secret(query: &str) -> bool {
    let describes = |path: &str| {
        let ends_in_description = words(path).last().is_some_and(|last| is_among(DESCRIBING, last));
        // `VAULT_SECRET_ID` ends in one too.
        path.ends_with("KeyRef.key") || ends_in_description && !path.rsplit('.').next().is_some_and(names_a_secret)
    };
    query.split([',', '{', '}', '+', '\\']).any(|path| names_a_secret(path) && !describes(path))
}

/// Whether a query may yield a secret, as `.data.url` does and `.metadata.name` and `.data | keys` do not.
pub fn picks_secrets(query: &str) -> bool {
    let words = words(query);
    let is_among_words = |list: &str| words.iter().any(|word| is_among(list, word));
    match words.iter().rfind(|word| !is_among(LAYOUT, word)) {
        None => false,
        Some(last) if is_among("keys length", last) && query.contains('|') => false,
        Some(_) if ranges_over_keys(query) => false,
        Some(last) => !is_among(DESCRIBING, last) || is_among_words("data value string token password key"),
    }
}

/// Whether all that a query yields is from within the payload, where even a `name` is secret.
pub fn enters_payload(query: &str) -> bool {
    let words = words(query);
    let has = |list: &str| words.iter().any(|word| is_among(list, word));
    let picks_more = query.contains(',') && has(DESCRIBING) || has("metadata") && !words.ends_with(&["data".into()]);
    has(PAYLOAD) && !picks_more
}

/// `{{range $k, $v := .data}}{{$k}}{{end}}`, which never uses `$v`.
fn ranges_over_keys(template: &str) -> bool {
    let Some((variables, rest)) = template.split_once(":=") else { return false };
    let value = variables.rsplit_once(',').map(|(_, value)| value.trim());
    let body = rest.split_once("}}").map(|(_, body)| body);
    value.zip(body).is_some_and(|(value, body)| !body.contains(value) && !body.contains('.'))
}

/// Whether a template or a jq string prints `KEY=value`.
pub fn prints_pairs(query: &str) -> bool {
    query.contains("}}={{") || contains_any(&query.to_lowercase(), &["key)=\\(", "name)=\\("])
}

/// The columns of `[Name,Value]`, `{n:Name,v:Value}` or `custom-columns=N:.name,V:.value`, in the order of printing.
pub fn columns(program: &Program, query: &str, is_secret: impl Fn(&str) -> bool) -> Vec<Column> {
    let closing = |open, close| Some(query.strip_suffix(close)?.rsplit_once(open)?.1);
    let object = closing('{', '}').filter(|_| !query.contains('='));
    let list = query.strip_prefix("custom-columns=").or(object).or(closing('[', ']'));
    let column = |part: &str| {
        let (title, path) = part.split_once(':').unwrap_or(("", part));
        Column { title: title.trim().to_owned(), is_secret: is_secret(path) }
    };
    let mut columns: Vec<Column> = list
        .filter(|list| list.contains([',', ':']))
        .into_iter()
        .flat_map(|list| list.split(','))
        .map(column)
        .collect();
    if object.is_some() && program.name == "aws" {
        columns.sort_by(|a, b| a.title.cmp(&b.title));
    }
    columns
}

/// The titles that `{n:name,v:value}` gives to the two halves of a setting, each with the key that it stands for.
pub fn renamed_halves(query: &str) -> impl Iterator<Item = (String, &'static str)> {
    query.split(['{', ',', '}']).filter_map(|part| {
        let (title, path) = part.split_once(':')?;
        let key = ["name", "value"].into_iter().find(|key| path.trim_matches([' ', '.']) == *key)?;
        Some((title.trim_matches([' ', '"']).to_owned(), key))
    })
}
