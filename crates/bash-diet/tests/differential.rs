//! Generated shell lines end in the same way with and without us: status, files, folder and small output.
//!
//! `BASH_DIET_TEST_CASES` and `BASH_DIET_TEST_SEED` choose the cases. Case N of seed S is case 0 of seed S + N.

mod support;

use std::fs;
use std::path::PathBuf;
use std::process::ExitStatus;

use support::*;

/// Commands whose effect does not depend on time, on process ids or on what kind of file stdout is.
const SIMPLE: &[&str] = &[
    "true",
    "false",
    "echo WORD",
    "echo WORD WORD >&2",
    "printf %s WORD",
    "printf 'a\\0b\\377\\r\\033[1mc\\n'",
    "echo \"$? $# $- $SHLVL ${x-unset}\"",
    "echo \"$x\"",
    "echo ${x?}",
    "echo $((1 / 0))",
    "echo *.missing",
    "x=WORD",
    "export x=WORD",
    "readonly x start small option flags",
    "unset x HOME TMPDIR",
    "IFS=WORD",
    "PATH=/nowhere",
    "sh -c 'echo \"$x\"; exit STATUS'",
    "bash -c 'seq 3000' > FILE",
    "seq 3000 | wc -l",
    "x=$(seq 3000); echo ${#x}; x=",
    "cat FILE",
    "cat",
    "read -r x",
    "ls",
    "grep -c WORD FILE",
    "printenv x",
    "no-such-program",
    "mkdir -p sub && cd sub",
    "cd missing",
    "rm -f FILE",
    "umask 077",
    "wait",
    "jobs",
    "exit",
    "exit STATUS",
    "return STATUS",
    "set -e",
    "set -u",
    "set -a",
    "set -C",
    "set -f",
    "set -euo pipefail",
    "set +eu",
    "set -- WORD WORD",
    "alias echo='echo aliased'",
    "read() { echo caught; }",
    "trap 'echo bye $?' EXIT",
    "trap 'exit STATUS' EXIT",
    "trap 'echo failed' ERR",
    "trap - EXIT",
    "exec > FILE",
    "exec 2> FILE",
    "exec 3>&1",
    "exec echo WORD",
    "echo WORD >&3",
    ". ./helper.sh",
    "cat <<END\nit's $x\nEND\n:",
    "cat <<< WORD",
];

/// Each `@` is a further command.
const COMPOUND: &[&str] = &[
    "@; @",
    "@; @; @",
    "@\n@",
    "@ && @",
    "@ || @",
    "! { @; }",
    "( @ )",
    "{ @; } > FILE",
    "{ @; } >> FILE 2>&1",
    "{ @; } 2> /dev/null",
    "{ @; } 2>&1 | cat",
    "{ @; } 2>&1 | tail -n 2",
    "echo \"$( @ )\"",
    "( @ ) & wait $!",
    "if @; then @; else @; fi",
    "for i in 1 2; do @; done",
    "f() { @; }; f",
    "@ # a comment with 'a quote\n@",
];

/// These stand only at the top: a trace from two processes has no fixed order, and a signal would race a subshell.
const ENDINGS: &[&str] = &[
    "",
    "",
    "",
    "",
    "; /usr/bin/seq -f 'checked item %g' 3000",
    "; /usr/bin/seq -f 'checked item %g' 3000; exit STATUS",
    "; set -x; echo WORD; exit STATUS",
    "; set -o verbose; echo WORD",
    "; kill -TERM $$",
    "; kill -KILL $$",
    "; if then",
];

const WORDS: &[&str] =
    &["one", "'two words'", "\"it's\"", "''", "é한", "'!*'", "'\\'", "'&& eval x'", "' && pwd -P >| y'", "env", "diet"];

struct Generator(u64);

impl Generator {
    /// SplitMix64.
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % count as u64) as usize
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.below(choices.len())].to_owned()
    }

    fn fill(&mut self, text: &str, hole: &str, mut content: impl FnMut(&mut Self) -> String) -> String {
        let mut parts = text.split(hole);
        let first = parts.next().unwrap().to_owned();
        parts.fold(first, |text, part| text + &content(self) + part)
    }

    fn command(&mut self, depth: u32) -> String {
        if depth == 0 || self.below(3) == 0 {
            return self.pick(SIMPLE);
        }
        let shape = self.pick(COMPOUND);
        self.fill(&shape, "@", |generator| generator.command(depth - 1))
    }

    fn line(&mut self) -> String {
        let line = format!("{}; {}{}", self.command(1), self.command(3), self.pick(ENDINGS));
        let line = self.fill(&line, "WORD", |generator| generator.pick(WORDS));
        let line = self.fill(&line, "FILE", |generator| generator.pick(&["a", "b.output", "'c d'"]));
        self.fill(&line, "STATUS", |generator| generator.pick(&["0", "1", "2", "127", "255"]))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Client {
    Claude,
    ClaudeInSandbox,
    /// Reads two pipes.
    Other,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    status: ExitStatus,
    stdout: String,
    stderr: String,
    cwd: Option<String>,
    files: Vec<(PathBuf, Option<String>)>,
}

fn run(user: &User, client: Client, shell: &str, line: &str) -> Outcome {
    fs::remove_dir_all(&user.project).unwrap();
    user.write("project/a", "one\ntwo words\n");
    user.write("project/helper.sh", "echo sourced; x=helper; return 3");
    let (status, stdout, stderr, cwd) = if client == Client::Other {
        let mut command = user.command(shell);
        command.args(["-c", line]).env("BASH_ENV", "$HOME/preamble").env("BASH_DIET_CAPTURE", "1");
        let output = command.output().unwrap();
        (output.status, text(&output.stdout), text(&output.stderr), None)
    } else {
        let ended = user.start(shell, line, if client == Client::Claude { &[] } else { SANDBOX }).wait();
        (ended.status, ended.text, String::new(), ended.cwd)
    };
    let with_content = |path: PathBuf| (path.clone(), fs::read(path).ok().map(|bytes| text(&bytes)));
    Outcome { status, stdout, stderr, cwd, files: files_below(&user.project).into_iter().map(with_content).collect() }
}

/// Output that is not small may be shortened. If lines went, the log must hold just what the bare shell printed.
fn is_allowed_shortening(ours: &Outcome, bare: &Outcome) -> bool {
    if bare.stdout.len() + bare.stderr.len() < condense::SMALL_OUTPUT {
        return false;
    }
    let result = ours.stdout.clone() + &ours.stderr;
    if !result.contains("[full output: ") {
        return bare.stdout.lines().chain(bare.stderr.lines()).all(|line| {
            let is_drawn = line.contains(char::is_control);
            is_drawn || result.contains(line.trim())
        });
    }
    let log = text(&fs::read(named_log(&result)).unwrap());
    let (stderr, stdout): (Vec<&str>, Vec<&str>) = log.lines().partition(|line| line.starts_with("[stderr] "));
    // The log ends a line that one stream leaves unfinished when the other speaks.
    stdout.concat() == bare.stdout.lines().collect::<String>()
        && stderr.concat().replace("[stderr] ", "") == bare.stderr.lines().collect::<String>()
}

fn compare(client: Client) {
    let number = |name, default| std::env::var(name).map_or(default, |value| value.parse::<u64>().unwrap());
    let first = number("BASH_DIET_TEST_SEED", 1);
    let seeds = first..first + number("BASH_DIET_TEST_CASES", 60);
    let mut differences = Vec::new();
    for shell in shells() {
        let user = User::new();
        // The client ends any hook's text with a newline, which moves its own commands down a line in zsh's messages.
        let run = |seed| {
            let mut outcome = run(&user, client, &shell, &Generator(seed).line());
            outcome.stdout = outcome.stdout.replace("zsh:2", "zsh:1");
            outcome
        };
        let bare: Vec<Outcome> = seeds.clone().map(run).collect();
        if client == Client::Other {
            user.write("home/preamble", user.diet(&["init", "bash"]).stdout);
            user.write("home/.zshenv", user.diet(&["init", "zsh"]).stdout);
        } else {
            user.session_start(BINARY, "startup");
        }
        for (seed, bare) in seeds.clone().zip(bare) {
            let mut ours = run(seed);
            if is_allowed_shortening(&ours, &bare) {
                (ours.stdout, ours.stderr) = (bare.stdout.clone(), bare.stderr.clone());
            }
            if ours != bare {
                let (line, ours, bare) = (Generator(seed).line(), format!("{ours:?}"), format!("{bare:?}"));
                differences.push(format!("{shell}, seed {seed}: {line}\n  with: {ours:.700}\n  bare: {bare:.700}"));
            }
        }
        assert!(seeds.clone().count() < 60 || !user.logs().is_empty(), "no case reached the engine");
    }
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn in_place() {
    compare(Client::Claude);
}

#[test]
fn relayed_to_a_file() {
    compare(Client::ClaudeInSandbox);
}

#[test]
fn relayed_to_pipes() {
    compare(Client::Other);
}
