//! JSON from a forge's API, less its boilerplate. A field that the command line names always stays.

use super::markup;
use crate::command::Program;
use crate::formats::json::{self, Value};
use crate::page::Page;
use crate::recognisers::Recogniser;
use crate::text::scan::{counted, fits_any, words};

pub const API: Recogniser = Recogniser {
    name: "forge-api",
    reads: "gh api, gh with --json, glab api, and GitHub's JSON from curl",
    cues: &["\"node_id\":"],
    programs: &["gh", "glab"],
    read,
};

const BOILERPLATE: &[&str] = &[
    "node_id",
    "avatar_url",
    "avatarUrl",
    "gravatar_id",
    "_links",
    "site_admin",
    "user_view_type",
    "includesCreatedEdit",
];
/// Links into the forge's own API, and templates. A webhook's or a deployment's link to another API is data.
const API_LINKS: &[&str] = &[
    "\"https://api.github.com/*",
    "\"https://api.*.ghe.com/*",
    "*/api/v3/repos/*",
    "*/api/v3/users/*",
    "*/api/v4/projects/*",
    "*{/*",
    "*{?*",
];
/// All that says who a user is, where they are only mentioned.
const USER_FIELDS: &[&str] = &["login", "username", "name", "id"];
/// What a reply to a review comment repeats from its thread.
const THREAD_FIELDS: &[&str] = &[
    "diff_hunk",
    "commit_id",
    "original_commit_id",
    "position",
    "original_position",
    "original_line",
    "original_start_line",
    "start_side",
    "side",
    "subject_type",
    "author_association",
    "updated_at",
];
/// A comment is about the last lines of its hunk.
const HUNK_LINES: usize = 8;

struct Trimmer<'a> {
    command_line: &'a str,
    is_write: bool,
    left_out: bool,
}

fn read(page: &Page) {
    let forges = || page.command.named(API.programs);
    let is_write = forges().any(writes) && forges().filter(|program| program.subcommand() == "api").all(writes);
    let names_forge = forges().next().is_some();
    let is_fetched = names_forge || page.command.runs(&["curl", "wget"]) || page.is_over_limit;
    for mut document in json::documents(page) {
        let lines = &page.lines[document.lines.clone()];
        let has_key = |key: &str| lines.iter().any(|line| line.contains(key));
        let is_github = has_key("\"node_id\"") && has_key("\"html_url\"");
        if !(names_forge && page.command.shows_only_known_tools() || is_fetched && is_github) {
            continue;
        }
        let mut trimmer = Trimmer { command_line: page.command.line(), is_write, left_out: false };
        if page.may_leave_out() {
            trimmer.trim(&mut document.value, false);
        }
        if trimmer.left_out || page.command.shows_tools_json() {
            document.say(page, trimmer.left_out);
        }
    }
}

/// `gh api` posts when it is given fields, unless told otherwise.
fn writes(program: &Program) -> bool {
    let method = |name: &str| {
        program.args.iter().any(|arg| arg.trim_start_matches("-X").trim_start_matches("--method=") == name)
    };
    let has_fields = program.has_option(&["-f", "-F", "--field", "--raw-field", "--input"]);
    program.subcommand() == "api"
        && !method("GET")
        && !method("graphql")
        && (has_fields || ["POST", "PATCH", "PUT"].into_iter().any(method))
}

impl Trimmer<'_> {
    fn trim(&mut self, value: &mut Value, is_field: bool) {
        match value {
            Value::Scalar(_) => {}
            Value::Array { items, .. } => items.iter_mut().for_each(|item| self.trim(item, is_field)),
            Value::Object { fields, .. } => {
                let field =
                    |name: &str| fields.iter().find(|(key, _)| key.trim_matches('"') == name).map(|(_, value)| value);
                let number = |name: &str| field(name)?.scalar()?.parse::<usize>().ok();
                let is_user =
                    is_field && field("avatar_url").is_some() && field("login").or(field("username")).is_some();
                let is_echo = self.is_write && field("diff_hunk").is_some();
                let span = number("original_line")
                    .zip(number("original_start_line"))
                    .map_or(0, |(end, start)| end.saturating_sub(start) + 1);
                // The total of no reactions says what each count beside it does.
                let counts_nothing = number("total_count") == Some(0) && field("hooray").is_some();
                let before = fields.len();
                fields.retain(|(key, value)| {
                    let key = key.trim_matches('"');
                    let is_repeated = is_echo && THREAD_FIELDS.contains(&key) || counts_nothing && key != "total_count";
                    !(is_boilerplate(key, value) || is_user && !USER_FIELDS.contains(&key) || is_repeated)
                        || self.is_named(key)
                });
                self.left_out |= fields.len() < before;
                for (key, value) in fields {
                    match value {
                        Value::Scalar(text) => {
                            if let Some(shorter) = self.shorter(key.trim_matches('"'), text, span) {
                                (*text, self.left_out) = (shorter.into(), true);
                            }
                        }
                        _ => self.trim(value, true),
                    }
                }
            }
        }
    }

    /// Whether the command selects this field, as in `--jq .url` or `--json id,url`.
    fn is_named(&self, key: &str) -> bool {
        let is_part = |c: char| c.is_alphanumeric() || c == '_';
        self.command_line.match_indices(key).any(|(at, _)| {
            let (before, after) = (&self.command_line[..at], &self.command_line[at + key.len()..]);
            let selects = before.ends_with(['.', ',', '{'])
                || before.ends_with(", ")
                || before.ends_with("json ")
                || !self.is_write && !before.ends_with(is_part);
            selects && !after.starts_with(is_part)
        })
    }

    fn shorter(&self, key: &str, text: &str, commented_lines: usize) -> Option<String> {
        if key == "diff_hunk" && !self.is_named(key) {
            let breaks: Vec<usize> = line_breaks(text).collect();
            let gone = breaks.len().checked_sub(HUNK_LINES.max(commented_lines)).filter(|gone| *gone > 1)?;
            return Some(format!(
                "{}\\n[{} left out]{}",
                &text[..breaks[0]],
                counted(gone, "line"),
                &text[breaks[gone]..]
            ));
        }
        if key == "body" && self.is_write && text.len() > 60 && self.was_sent(text) {
            return Some("\"[as in the command]\"".to_owned());
        }
        let is_prose = key.to_ascii_lowercase().contains("body") || key == "description";
        markup::without_hidden(text).filter(|_| is_prose)
    }

    /// False if the shell changed the text on its way, which the agent needs to see.
    fn was_sent(&self, text: &str) -> bool {
        let letters = |text: &str| {
            words(&text.replace("\\n", " ").replace("\\u003c", " ").replace("\\u003e", " ")).collect::<String>()
        };
        letters(self.command_line).contains(&letters(text))
    }
}

fn is_boilerplate(key: &str, value: &Value) -> bool {
    let is_link = (key == "url" || key.ends_with("_url")) && !key.contains("download");
    BOILERPLATE.contains(&key) || is_link && value.scalar().is_some_and(|text| fits_any(text, API_LINKS))
}

/// Where `\n` stands in a JSON string, other than after an escaped backslash.
fn line_breaks(text: &str) -> impl Iterator<Item = usize> {
    let is_escape = |at: &usize| text[..*at].bytes().rev().take_while(|b| *b == b'\\').count() % 2 == 0;
    text.match_indices("\\n").map(|(at, _)| at).filter(is_escape)
}
