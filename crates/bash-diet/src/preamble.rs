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

const FIRST_LINE: &str = "# The start of the bash-diet preamble. Put no lines of your own inside it.\n";
const LAST_LINE: &str = "# The end of the bash-diet preamble.\n";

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

    /// The preamble that calls `binary`.
    pub fn preamble(self, binary: &Path) -> String {
        self.complete("@PREAMBLE@", binary)
    }

    /// `source` with the preamble in it, and without the comments that the shell would read on every call.
    fn complete(self, source: &str, binary: &Path) -> String {
        let (relay, in_place) = match self {
            Shell::Bash => (include_str!("../shell/relay.bash"), include_str!("../shell/in-place.bash")),
            Shell::Zsh => (include_str!("../shell/relay.zsh"), include_str!("../shell/in-place.zsh")),
        };
        let code = source
            .replace("@PREAMBLE@", include_str!("../shell/preamble.sh"))
            .replace("@CLAUDE@", include_str!("../shell/claude.sh"))
            .replace("@RELAY@", relay)
            .replace("@IN_PLACE@", in_place);
        let cue_ends: Vec<String> = CUES.iter().map(|cue| format!("*{cue}[!a-z]*")).collect();
        format!("{FIRST_LINE}{}\n{LAST_LINE}", without_comments(&code))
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
    fn startup(self, binary: &Path) -> String {
        let source = match self {
            Shell::Bash => include_str!("../shell/env.bash"),
            Shell::Zsh => include_str!("../shell/env.zsh"),
        };
        self.complete(source, binary)
    }
}

/// Brings the installed preambles and start-up files up to date.
pub fn install(binary: &Path) -> io::Result<()> {
    files::create_private_dirs(&home::shell_dir())?;
    Shell::ALL.iter().try_for_each(|shell| {
        files::replace(&shell.installed_preamble(), shell.preamble(binary), 0o600)?;
        files::replace(&shell.startup_file(), shell.startup(binary), 0o600)
    })
}

/// Whether the file holds a preamble, and nothing of the user's before or after it.
pub fn is_all_ours(path: &Path) -> bool {
    let is_marked = |text: Vec<u8>| text.starts_with(FIRST_LINE.as_bytes()) && text.ends_with(LAST_LINE.as_bytes());
    path.is_file() && std::fs::read(path).is_ok_and(is_marked)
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
