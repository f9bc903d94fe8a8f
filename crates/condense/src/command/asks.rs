//! What a command line says about its output: who prints it, and how much of a test run is wanted.

use super::{Command, Program};
use crate::text::scan::{WordList, fits_any};

/// Programs that print nothing but their own words. Any other may be, or may run, the user's code.
const PLAIN_TOOLS: WordList = WordList(
    "git yadm gh glab ls gls tree du gdu df gdf ps lsof netstat ss free lsblk top pgrep systemctl find gfind fd fdfind \
     wc which date pwd uname stat file cp mv rm ln touch chmod kill helm aws az gcloud terraform tofu pip pip3 brew gofmt",
);
const CONTAINER_TOOLS: WordList = WordList("docker podman docker-compose kubectl oc");
const SHOWS_A_CONTAINER: WordList = WordList("run exec logs up attach debug");
const PACKAGE_MANAGERS: WordList = WordList("npm pnpm yarn bun cargo go uv poetry composer");
const QUERIES: WordList = WordList("ls list view info show why outdated audit tree metadata env pip");

/// Arguments with which a tool prints a stored value, which may be a whole file.
const VALUE_PICKERS: &[&str] = &["*jsonpath=*", "*go-template*", "text", "tsv", "s3", "template"];

/// Options with which a runner names every test.
const VERBOSE: &[&str] = &[
    "--verbose*",
    "--verbosity*",
    "--info",
    "--testdox",
    "*verbosity=normal*",
    "*verbosity=detailed*",
    "-test.v*",
    "*-ginkgo.v*",
    "--trace",
    "-fd",
    "-rA",
    "-rp",
    "-rP",
];
/// Reporters that do so, and the options that choose one.
const NAMING_REPORTERS: WordList = WordList("verbose expanded spec list tree tap documentation doc d");
const REPORTER_OPTIONS: WordList = WordList("--reporter --reporters --test-reporter -R -r --format -f");
/// Options with which a runner shows what passing tests print.
const NO_CAPTURE: WordList = WordList(
    "--nocapture --no-capture --show-output --capture=no --capture=tee-sys --disable-console-intercept \
     --disableConsoleIntercept --silent=false --no-silent --success-output",
);

impl Command {
    /// Whether no line of the output can be from a script, inline code or a program that we do not know.
    pub(crate) fn shows_only_known_tools(&self) -> bool {
        self.parsed && self.origins().all(Program::prints_only_its_own_words)
    }

    /// Whether JSON in the output is laid out by the tool that made it, and not by a formatter or in someone's file.
    pub(crate) fn shows_tools_json(&self) -> bool {
        let shows_a_value =
            |program: &Program| program.is_grep() || program.args.iter().any(|arg| fits_any(arg, VALUE_PICKERS));
        self.shows_only_known_tools() && !self.runs(&["jq", "yq"]) && !self.origins().any(shows_a_value)
    }

    /// Whether it asks a runner to name each test.
    pub(crate) fn is_verbose(&self) -> bool {
        self.runners().any(Program::is_verbose)
    }

    /// Whether it asks to see what passing tests print.
    pub(crate) fn wants_printed_output(&self) -> bool {
        let lifts_capture =
            |program: &Program| program.has_short('s') || program.args.iter().any(|arg| NO_CAPTURE.has(arg));
        self.is_verbose() || self.runners().any(lifts_capture)
    }

    fn runners(&self) -> impl Iterator<Item = &Program> {
        self.origins().filter(|program| !program.prints_only_its_own_words())
    }
}

impl Program {
    pub(super) fn is_called(&self, name: &str) -> bool {
        match name.strip_prefix(self.name.as_str()) {
            Some("") => true,
            Some(rest) => rest.strip_prefix(' ').is_some_and(|word| self.args.iter().any(|arg| arg == word)),
            None => false,
        }
    }

    fn prints_only_its_own_words(&self) -> bool {
        // A project's own script may have any name.
        let is_local = self.words.first().is_some_and(|word| word.contains('/') && !word.starts_with('/'));
        match self.name.as_str() {
            _ if is_local => false,
            "echo" | "printf" => !self.args.iter().any(|arg| arg.contains(['$', '%', '`'])),
            name if CONTAINER_TOOLS.has(name) => !self.args.iter().any(|arg| SHOWS_A_CONTAINER.has(arg)),
            name if PACKAGE_MANAGERS.has(name) => QUERIES.has(self.subcommand()),
            // The programs of `bash -c CODE` are listed beside it.
            name => PLAIN_TOOLS.has(name) || self.is_glue() || self.is_grep() || self.inline_script().is_some(),
        }
    }

    fn is_verbose(&self) -> bool {
        let joined = self.args.iter().filter_map(|arg| arg.split_once('='));
        let mut options = joined.chain(self.args.windows(2).map(|pair| (&*pair[0], &*pair[1])));
        self.has_short('v')
            || self.has_short('V')
            || self.args.iter().any(|arg| fits_any(arg, VERBOSE) || arg.starts_with("-v="))
            || options.any(|(option, value)| REPORTER_OPTIONS.has(option) && NAMING_REPORTERS.has(value))
            // `make test ARGS=-v`, `GOFLAGS=-v go test`
            || self.args.iter().chain(&self.preface).any(|word| fits_any(word, &["*=-v*", "*=* -v*", "*=--verbose*"]))
    }
}
