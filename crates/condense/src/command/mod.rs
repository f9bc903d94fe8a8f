//! What a command line asks for. The line is a hint to recognisers and a veto on shortening; it is never changed.

mod asks;
mod intent;
mod printers;
mod program;
mod syntax;

pub(crate) use printers::{Printer, Prints};
pub use program::Program;

/// Simple commands joined by pipes. A compound command is flattened: `(a; b) | c` gives `a | c` and `b | c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub stages: Vec<Program>,
    /// Whether the last stage's stdout goes somewhere other than to the agent.
    pub redirected: bool,
}

#[derive(Clone, Debug)]
pub struct Command {
    line: String,
    pipelines: Vec<Pipeline>,
    parsed: bool,
    loops: bool,
}

impl Command {
    /// Never fails: a line that does not parse has no programs, and is treated as a possible file read.
    pub fn parse(line: &str) -> Self {
        let script = syntax::parse(line);
        let parsed = script.is_some();
        let syntax::Script { pipelines, loops } = script.unwrap_or_default();
        Self { line: line.to_owned(), pipelines, parsed, loops }
    }

    /// A program and its arguments, as given to `exec`.
    pub fn from_words(words: &[String]) -> Self {
        let is_plain = |c: char| c.is_alphanumeric() || "-_./=:,@+%".contains(c);
        let quote = |word: &String| match !word.is_empty() && word.chars().all(is_plain) {
            true => word.clone(),
            false => format!("'{}'", word.replace('\'', r"'\''")),
        };
        Self::parse(&words.iter().map(quote).collect::<Vec<_>>().join(" "))
    }

    pub fn line(&self) -> &str {
        &self.line
    }

    pub fn pipelines(&self) -> &[Pipeline] {
        &self.pipelines
    }

    /// Every simple command, in order.
    pub fn programs(&self) -> impl Iterator<Item = &Program> {
        self.pipelines.iter().flat_map(|pipeline| &pipeline.stages)
    }

    /// The programs with one of these names. A name of two words, such as `bun test`, also wants that argument.
    pub fn named<'a>(&'a self, names: &'a [&str]) -> impl Iterator<Item = &'a Program> {
        self.programs().filter(|program| names.iter().any(|name| program.is_called(name)))
    }

    pub fn runs(&self, names: &[&str]) -> bool {
        self.named(names).next().is_some()
    }

    /// The main program and its subcommand, with no argument that could be private: `cargo test`.
    pub fn summary(&self) -> String {
        let mut sources = self.pipelines.iter().filter_map(|pipeline| pipeline.stages.first());
        let main = sources.clone().find(|program| !program.is_glue()).or_else(|| sources.next());
        main.map(Program::summary).unwrap_or_default()
    }
}
