//! The shell code that runs before an agent's command. Its source is in `shell/`.

use std::io;
use std::path::{Path, PathBuf};

use condense::mask::CUES;

use crate::call::SMALL;
use crate::store::{files, home};

/// Shell patterns for a command in Claude Code that may need the relay, beside the masker's cues. A match only starts
/// `needs-relay`, which decides.
const RELAY_HINTS: &[&str] = &["*trap*", "*'exec '*"];

/// The pattern for a command whose end the binary must see even if it printed little: one that names us or a log.
const ALWAYS: &str = "*[-_][dD][iI][eE][tT]*";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
}

impl Shell {
    pub const ALL: [Shell; 2] = [Shell::Bash, Shell::Zsh];

    pub fn name(self) -> &'static str {
        match self {
            Shell::Bash => "bash",
            Shell::Zsh => "zsh",
        }
    }

    /// The preamble that calls `binary`, without the comments that the shell would read on every call.
    pub fn preamble(self, binary: &Path) -> String {
        let start = match self {
            Shell::Bash => include_str!("../shell/start.bash"),
            Shell::Zsh => include_str!("../shell/start.zsh"),
        };
        let code = [include_str!("../shell/choose.sh"), start].map(without_comments).join("\n");
        let cue_ends: Vec<String> = CUES.iter().map(|cue| format!("*{cue}[!a-z]*")).collect();
        format!("# The bash-diet preamble, printed by `bash-diet init {}`.\n{code}\n", self.name())
            .replace("@RELAY_HINTS@", &RELAY_HINTS.join("|"))
            .replace("@CUE_ENDS@", &cue_ends.join("|"))
            .replace("@CUES@", &CUES.join(" "))
            .replace("@ALWAYS@", ALWAYS)
            .replace("@SMALL@", &SMALL.to_string())
            .replace("@BINARY@", &quote(binary))
    }

    /// Where the preamble is kept for agents to read.
    pub fn installed_preamble(self) -> PathBuf {
        home::shell_dir().join(format!("preamble.{}", self.name()))
    }

    /// The file that this shell reads at its start under `BASH_ENV` or `ZDOTDIR`.
    pub fn startup_file(self) -> PathBuf {
        home::shell_dir().join(if self == Shell::Bash { "env.bash" } else { ".zshenv" })
    }

    /// Its content: the preamble, then the user's own start-up file.
    fn startup(self) -> String {
        let source = match self {
            Shell::Bash => include_str!("../shell/env.bash"),
            Shell::Zsh => include_str!("../shell/env.zsh"),
        };
        without_comments(source).replace("@PREAMBLE@", &quote(&self.installed_preamble())) + "\n"
    }
}

/// Brings the installed preambles and start-up files up to date.
pub fn install(binary: &Path) -> io::Result<()> {
    files::create_private_dirs(&home::shell_dir())?;
    Shell::ALL.iter().try_for_each(|shell| {
        files::replace(&shell.installed_preamble(), shell.preamble(binary), 0o600)?;
        files::replace(&shell.startup_file(), shell.startup(), 0o600)
    })
}

/// A shell parses every character on every call, indentation too.
fn without_comments(source: &str) -> String {
    source
        .lines()
        .map(str::trim_start)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A path as one shell word on one line, in bash and zsh alike, whatever bytes it holds.
pub fn quote(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let plain = |byte: &u8| matches!(byte, b' '..=b'~') && !b"'\\!".contains(byte);
    if bytes.iter().all(plain) {
        return format!("'{}'", path.display());
    }
    let spell = |byte: &u8| if plain(byte) { char::from(*byte).to_string() } else { format!("\\{byte:03o}") };
    format!("$'{}'", bytes.iter().map(spell).collect::<String>())
}
