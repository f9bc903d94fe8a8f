//! What a command line tells of the form in which its secrets will arrive.

use super::queries::{
    self, Column, enters_payload, jq_filter, leads_to_a_secret, names_a_secret, option, picks_secrets,
};
use super::sources::{CARRIERS, Source, carried, has_cue, source};
use crate::command::{Command, Pipeline, Program};
use crate::text::scan::is_among;

/// After these, the lines are those of the listing, and all of them.
const KEEP_ALL: &str = "cat tee less more head";
const KEEP_LINES: &str = "grep egrep fgrep ggrep rg ag sort uniq tail tac nl column";
/// These may take a value away from its name.
const RESHAPE: &str = "jq yq cut awk gawk sed gsed tr base64 xargs echo printf rev fold paste perl python python3";
const SUMMARISE: &str = "wc md5 md5sum shasum sha1sum sha256sum sha512sum cksum pbcopy xclip";

#[derive(Clone, Default)]
pub struct Plan {
    /// The forms to expect: listings of variables, JSON or YAML, and values without a name.
    pub variables: bool,
    pub documents: bool,
    pub values: bool,
    /// Whether some of the secrets will come with their names.
    pub has_names: bool,
    /// Whether a listing quotes its values as a shell does.
    pub quotes: bool,
    /// Whether keys such as `data` and `value` hold a secret.
    pub payload: bool,
    /// Whether lines of such a payload may come without the key above them.
    pub lost_context: bool,
    /// Whether the output is the payload and nothing else.
    pub is_all_payload: bool,
    /// Whether its lines are `KEY=value`.
    pub prints_pairs: bool,
    /// Whether the output is there to deliver a secret.
    pub is_reply: bool,
    /// Whether it may come as the text or the tables of aws, or of az.
    pub aws_rows: bool,
    pub azure_rows: bool,
    /// Whether a query or a jq filter picks from it.
    pub has_query: bool,
    /// Whether Secrets come among other Kubernetes objects, written as the author of a chart chose.
    pub manifests: bool,
    /// What a query puts in each row.
    pub columns: Vec<Column>,
    /// What a query calls a setting's `name` and `value`.
    pub renamed: Vec<(String, &'static str)>,
    pub is_filtered: bool,
    /// Whether no other program of the line prints anything but fixed text.
    pub is_alone: bool,
    pub starts_with_value: bool,
    /// Whether an error message may come in place of a value.
    pub may_complain: bool,
    pub reads_files: bool,
    /// Whether the listing can hold only what the command inherited.
    pub lists_only_inherited: bool,
    /// The operands of `printenv`.
    pub printed_names: Vec<String>,
    /// What the line's own `echo`s print, up to any expansion, and whether that is all.
    echoed: Vec<(String, bool)>,
}

impl Plan {
    pub fn for_command(command: &Command) -> Option<Self> {
        let line = command.line();
        if command.wants_raw() || !has_cue(line) {
            return None;
        }
        let mut plan = Self { is_alone: true, ..Self::default() };
        if command.pipelines().is_empty() {
            // Syntax that the parser does not know, such as zsh's own: each piece is judged alone.
            line.split([';', '&', '\n', '(', ')', '{', '}']).for_each(|piece| plan.add(&Command::parse(piece), 1));
            plan.is_alone = false;
        }
        plan.add(command, 0);
        plan.lists_only_inherited = !plan.quotes
            && !line.contains(['=', '`'])
            && command.programs().all(|program| !is_among("source . eval export set cd", &program.name))
            && command.programs().all(|program| !is_among(CARRIERS, &program.name) && !program.is_wrapped());
        (plan.variables || plan.documents || plan.values).then_some(plan)
    }

    pub fn echoes(&self, line: &str) -> bool {
        let matches = |(text, is_all): &(String, bool)| match is_all {
            true => line == text,
            false if text.is_empty() => line.len() <= 3,
            false => line.starts_with(text),
        };
        self.echoed.iter().any(matches)
    }

    fn add(&mut self, command: &Command, depth: usize) {
        // A pipe into a loop counts as a redirection too.
        let is_visible = |pipeline: &&Pipeline| !pipeline.redirected || !command.line().contains('>');
        for pipeline in command.pipelines().iter().filter(is_visible) {
            let mut stages = pipeline.stages.iter().enumerate();
            let found = stages.find_map(|(at, stage)| Some((at, source(stage)?)));
            match (found, &pipeline.stages[..]) {
                (Some((at, source)), stages) => self.add_source(source, &stages[at], &stages[at + 1..]),
                (None, [first, later @ ..]) if depth < 3 && is_among(CARRIERS, &first.name) => {
                    let later: String =
                        later.iter().map(|stage| format!(" | {}", Command::from_words(&stage.words).line())).collect();
                    match carried(first) {
                        Some(inner) => self.add(&Command::parse(&(inner + &later)), depth + 1),
                        None => self.is_alone = false,
                    }
                    self.may_complain = true;
                }
                (None, [only]) if matches!(&*only.name, "echo" | "printf") => self.add_echo(only),
                (None, [only]) if only.is_glue() || only.inline_script().is_some() => {}
                (None, _) => {
                    self.is_alone = false;
                    self.reads_files |= pipeline.shows_file();
                }
            }
        }
    }

    fn add_echo(&mut self, echo: &Program) {
        let words: Vec<&str> = echo.args.iter().map(String::as_str).skip_while(|arg| is_among("-n -e", arg)).collect();
        for line in words.join(" ").replace("\\n", "\n").lines() {
            let fixed = line.split(['$', '`', '%']).next().unwrap_or_default();
            self.echoed.push((fixed.to_owned(), fixed.len() == line.len()));
        }
    }

    fn add_source(&mut self, source: Source, program: &Program, later: &[Program]) {
        let all_among = |lists: &[&str]| later.iter().all(|stage| lists.iter().any(|list| is_among(list, &stage.name)));
        let counts = |last: &Program| is_among(SUMMARISE, &last.name) || last.is_grep() && !last.prints_matches();
        if later.last().is_some_and(counts) {
            self.is_alone = false;
            return;
        }
        let is_filtered = !all_among(&[KEEP_ALL]);
        // What `docker login --password-stdin` prints is its own.
        let is_consumed = !all_among(&[KEEP_ALL, KEEP_LINES, RESHAPE]);
        let picks = |stage: &Program| match &*stage.name {
            "jq" | "yq" => jq_filter(stage).is_some_and(picks_secrets),
            name => is_among(RESHAPE, name),
        };
        let query = queries::query(program);
        let filters = || later.iter().filter_map(jq_filter);
        let last_query = filters().next_back().or(query);
        let is_in_payload = query.into_iter().chain(filters()).any(enters_payload);
        let is_described = filters().next_back().is_some_and(|filter| is_among("keys keys[] length", filter))
            || last_query.is_some_and(|last| {
                // Within the payload, a field called `name` is a secret too.
                let is_within = is_in_payload && !enters_payload(last) && !last.contains("keys");
                last != "." && !picks_secrets(last) && !is_within
            });
        // As text, a function's variables come without their names, in a row of their own.
        let spills_variables = drops_names(program)
            && query.is_some_and(|query| query.split([',', '}', ']']).any(|path| path.ends_with(".Variables")));
        let gives_values = !is_consumed
            && match source {
                Source::Value => true,
                Source::Reply { .. } => {
                    !is_described && (query.is_some() || drops_names(program) || later.iter().any(picks))
                }
                Source::Settings => last_query.is_some_and(|query| {
                    let lists_variables = query.split(|c: char| !c.is_alphabetic()).any(|word| word == "Env");
                    leads_to_a_secret(query) && !lists_variables || spills_variables
                }),
                Source::Variables { .. } => {
                    let selects = |stage: &Program| stage.args.iter().any(|arg| names_a_secret(arg));
                    later.iter().any(selects) && later.iter().any(takes_values)
                }
            };

        self.starts_with_value |= gives_values && self.is_alone && !self.has_names;
        self.is_filtered |= is_filtered;
        self.is_alone &= !is_consumed;
        match source {
            Source::Variables { quotes } => (self.variables, self.quotes) = (true, self.quotes || quotes),
            Source::Value if program.name == "printenv" => {
                self.variables = true;
                self.printed_names.extend(program.operands(&[]).map(str::to_owned));
            }
            _ => {
                // `--format '{{range .Config.Env}}…'` and `export-credentials --format env` list variables.
                (self.documents, self.variables, self.may_complain) = (true, true, true);
                let payload = matches!(source, Source::Value | Source::Reply { payload: true });
                self.payload |= payload;
                self.is_all_payload |= payload && gives_values && is_in_payload;
                self.prints_pairs |= self.is_all_payload && last_query.is_some_and(queries::prints_pairs);
                self.is_reply |= source != Source::Settings && !is_described && !is_consumed;
                self.aws_rows |= program.name == "aws";
                self.azure_rows |= program.name == "az";
                self.has_query |= last_query.is_some();
                self.renamed.extend(last_query.into_iter().flat_map(queries::renamed_halves));
                self.manifests |= program.name == "helm" && !program.args.iter().any(|arg| arg == "values");
                let is_secret = |path: &str| match source {
                    Source::Settings => leads_to_a_secret(path) || path.trim() == "value",
                    _ => picks_secrets(path),
                };
                // Two programs' rows cannot be told apart, and a later stage may move the cells.
                let keeps_cells = !self.values && !spills_variables && all_among(&[KEEP_ALL, KEEP_LINES]);
                let query = query.filter(|_| gives_values && keeps_cells);
                self.columns = query.map(|query| queries::columns(program, query, is_secret)).unwrap_or_default();
                self.lost_context |= payload && !is_described && !is_consumed && (is_filtered || gives_values);
            }
        }
        self.values |= gives_values;
        // Beside a listing of something else, a line without a name is not for that reason a secret.
        self.has_names |= !gives_values;
        self.is_alone &= !(self.values && self.has_names);
    }
}

/// The tables of aws have names; those of az have them only in a header.
fn drops_names(program: &Program) -> bool {
    let formats = if program.name == "aws" { "text" } else { "text tsv table" };
    option(program, &["-o", "--output"]).is_some_and(|format| is_among(formats, format))
}

/// `cut -d= -f2`, as against `cut -d= -f1`, which gives the names.
fn takes_values(stage: &Program) -> bool {
    let text = stage.args.concat();
    match &*stage.name {
        "cut" => text.contains("-f2"),
        "awk" | "gawk" => text.contains("$2") && !text.contains("$1") && !text.contains("length"),
        "sed" | "gsed" => text.contains("=//"),
        _ => false,
    }
}
