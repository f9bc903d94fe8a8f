//! The vetoes: command lines whose output the agent wants exact, or has already chosen line by line.

use super::{Command, Pipeline, Program, syntax};
use crate::text::scan::{WordList, is_blank, starts_with_any};

const RAW_ESCAPE: &str = "bash-diet:raw";
const GREPS: &[&str] = &["grep", "egrep", "fgrep", "ggrep", "rg", "ag", "ugrep", "zgrep"];
/// Filters after which a file's lines, or grep's, are still recognisably those lines.
const RESHAPERS: WordList = WordList(
    "cat head tail nl sed awk tac cut tr tee sort uniq column fold expand less more bat jq yq ghead gtail gsed gawk",
);
const FILE_PRINTERS: WordList = WordList("cat gcat tac bat batcat less more zcat gzcat bzcat xzcat zstdcat");
const BYTE_VIEWERS: &[&str] = &["xxd", "od", "hexdump", "base64"];

impl Command {
    /// Whether the line has the comment `# bash-diet:raw` or sets `BASH_DIET_RAW=1`.
    pub fn wants_raw(&self) -> bool {
        let sets_escape = |program: &Program| {
            let exported = if program.name == "export" { &program.args[..] } else { &[] };
            program.preface.iter().chain(exported).any(|word| word == "BASH_DIET_RAW=1")
        };
        self.has_escape_comment()
            || self.line.trim_start().starts_with("BASH_DIET_RAW=1 ")
            || self.programs().any(sets_escape)
    }

    /// In quotes or in a heredoc the same words are plain text.
    fn has_escape_comment(&self) -> bool {
        // Each is parsed anew, so only the last few are tried.
        const MAX_TRIED: usize = 8;
        let escapes = self.line.rmatch_indices(RAW_ESCAPE).filter_map(|(at, _)| {
            let (before, after) = (self.line[..at].trim_end_matches([' ', '\t']), &self.line[at + RAW_ESCAPE.len()..]);
            let is_whole = before.ends_with('#') && after.chars().next().is_none_or(char::is_whitespace);
            is_whole.then(|| (before.len() - 1, after))
        });
        // In a line that we cannot parse, as some of zsh's, no quote can be open at the very end.
        escapes.take(MAX_TRIED).any(|(at, after)| syntax::is_in_comment(&self.line, at).unwrap_or(is_blank(after)))
    }

    /// Whether any part of the output may be bytes that the agent will edit from or parse.
    /// Nothing says which part, so all of it stays exact.
    pub fn wants_exact(&self) -> bool {
        let only_echoes =
            !self.loops && self.programs().all(|p| matches!(&*p.name, "cd" | "echo" | "head" | "tail" | "cat"));
        only_echoes && !self.pipelines.is_empty() || self.overrules_rules()
    }

    /// Whether the output stays exact even if a user's rule matches the command.
    pub(crate) fn overrules_rules(&self) -> bool {
        !self.parsed
            || self.programs().any(Program::touches_our_output)
            || self.visible().any(|pipeline| pipeline.shows_file() || pipeline.shows_machine_format())
    }

    /// Whether a final grep chose some of the lines, which are then never noise.
    pub(crate) fn selects_lines(&self) -> bool {
        self.visible().any(|pipeline| pipeline.origin().is_some_and(Program::prints_matches))
    }

    /// The programs whose own lines reach the agent, directly or through filters such as `head` and `sort`.
    pub(crate) fn origins(&self) -> impl Iterator<Item = &Program> {
        self.visible().filter_map(Pipeline::origin)
    }

    /// The one program that prints, if all the others only prepare or label its work.
    pub(crate) fn sole_origin(&self) -> Option<&Program> {
        let mut origins = self.origins().filter(|program| !program.is_glue());
        origins.next().filter(|_| origins.next().is_none())
    }

    pub(crate) fn visible(&self) -> impl Iterator<Item = &Pipeline> {
        self.pipelines.iter().filter(|pipeline| !pipeline.redirected)
    }
}

impl Pipeline {
    fn last_stages(&self) -> &[Program] {
        &self.stages[self.stages.iter().rposition(|stage| !stage.reshapes()).unwrap_or(0)..]
    }

    fn origin(&self) -> Option<&Program> {
        self.last_stages().first()
    }

    pub(crate) fn shows_file(&self) -> bool {
        self.last_stages().iter().any(Program::reads_file)
    }

    fn shows_machine_format(&self) -> bool {
        self.last_stages().iter().any(Program::prints_machine_format)
    }
}

impl Program {
    pub(crate) fn is_grep(&self) -> bool {
        GREPS.contains(&self.name.as_str()) || self.is_git() && self.subcommand() == "grep"
    }

    pub(crate) fn is_git(&self) -> bool {
        matches!(&*self.name, "git" | "yadm")
    }

    pub(crate) fn prints_matches(&self) -> bool {
        self.is_grep() && !self.has_short('q') && !self.has_short('c')
    }

    fn reshapes(&self) -> bool {
        RESHAPERS.has(&self.name)
    }

    pub(crate) fn reads_file(&self) -> bool {
        let fed_by_xargs = self.words.first().is_some_and(|first| first == "xargs");
        let has_operands = |count, valued| {
            self.stdin_is_file || fed_by_xargs || self.operands(valued).filter(|o| *o != "-").count() >= count
        };
        match &*self.name {
            name if FILE_PRINTERS.has(name) => has_operands(1, &[]),
            "cut" | "fold" | "expand" | "pr" => has_operands(1, &["-b", "-c", "-d", "-f", "-t", "-w"]),
            "perl" | "ruby" => {
                let prints_lines = self.has_short('n') || self.has_short('p');
                prints_lines
                    && !self.args.iter().any(|arg| starts_with_any(arg, &["-i", "-pi", "-ni", "-0pi"]))
                    && has_operands(2, &[])
            }
            "unzip" => self.has_short('p'),
            "tar" => self.has_short('O') || self.has_option(&["--to-stdout"]),
            "head" | "tail" | "ghead" | "gtail" => has_operands(1, &["-n", "-c"]),
            "nl" => has_operands(1, &["-b", "-v", "-w", "-s", "-n"]),
            "sed" | "gsed" => {
                let in_place = self.args.iter().any(|arg| arg.starts_with("-i") || arg.starts_with("--in-place"));
                let scripts_by_option = self.has_option(&["-e", "-f"]);
                !in_place && has_operands(if scripts_by_option { 1 } else { 2 }, &["-e", "-f"])
            }
            "awk" | "gawk" => has_operands(2, &["-F", "-v"]),
            "jq" | "yq" => has_operands(2, &[]),
            "git" | "yadm" => match self.subcommand() {
                "show" => self.subcommand_args().iter().any(|arg| {
                    !arg.starts_with('-') && arg.contains(':') && !arg.starts_with(":!") && !arg.starts_with(":(")
                }),
                other => matches!(other, "cat-file" | "blame"),
            },
            "echo" | "printf" => {
                self.args.iter().any(|arg| arg.contains("$(cat ") && !arg.contains("<<") || arg.contains("$(<"))
            }
            "ssh" | "docker" | "podman" | "kubectl" | "oc" | "find" | "wsl" => {
                self.args.iter().any(|arg| matches!(arg.split(' ').next(), Some("cat" | "head" | "sed" | "nl")))
            }
            _ => false,
        }
    }

    fn prints_machine_format(&self) -> bool {
        BYTE_VIEWERS.contains(&self.name.as_str())
            || self.has_option(&["--porcelain", "--null", "-print0", "--print0"])
            || self.has_option(&["-z", "-0"]) && !self.is_glue() && self.name != "rsync"
            || self.name == "cat" && "Avet".chars().any(|letter| self.has_short(letter))
    }

    fn touches_our_output(&self) -> bool {
        self.name == "bash-diet" || self.args.iter().any(|arg| arg.contains("bash-diet") && arg.ends_with(".log"))
    }
}
