//! The shell code that runs before an agent's command. Its source is in `shell/`.

use std::ffi::OsString;
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use condense::mask::CUES;
use memchr::memmem;

use super::signs;
use crate::agents;
use crate::call::SMALL;
use crate::sys::{files, home};

/// Shell patterns for a command in Claude Code that may need the relay, beside the masker's cues, or that may read a
/// background task's file. A match only starts `way`, which decides.
const HINTS: &[&str] = &["*trap*", "*'exec '*", "*.output*", "*claude-*/tasks*"];

/// The pattern for a command whose end the binary must see even if it printed little: one that names us or a log.
const ALWAYS: &str = "*[-_][dD][iI][eE][tT]*";

/// Where the user's own values go while ours stand in their place. The start-up files read on from there.
pub const NEXT_BASH_ENV: &str = "BASH_DIET_NEXT_BASH_ENV";
pub const NEXT_ZDOTDIR: &str = "BASH_DIET_NEXT_ZDOTDIR";

const FIRST_LINE: &str = "# The start of the bash-diet preamble. Put no lines of your own inside it.\n";
const LAST_LINE: &str = "# The end of the bash-diet preamble.\n";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Shell {
    Bash,
    Zsh,
}

/// The parts of the shell code that differ between bash and zsh.
pub struct Dialect {
    relay: &'static str,
    in_place: &'static str,
    /// Whether the preamble is the first thing that the shell has read of its start-up.
    is_first: &'static str,
    /// The arguments of `way` that name the shell, and the fields of `hand_over::StartUp`.
    place: &'static str,
    unexport: &'static str,
    pub save: &'static str,
    pub load: &'static str,
}

const BASH: Dialect = Dialect {
    relay: include_str!("../../shell/relay.bash"),
    in_place: include_str!("../../shell/in-place.bash"),
    is_first: r"[[ $LINENO:${#BASH_SOURCE[@]} == @THIS_LINE@:1 ]] && ! \builtin shopt -q login_shell",
    place: r#"bash "${BASH_SOURCE[${#BASH_SOURCE[@]} - 1]}" "${BASH_SOURCE[0]}" "${BASH_LINENO[*]}""#,
    unexport: r#"\builtin export -n "${!__bash_diet_@}"; \builtin export -nf __bash_diet_exit || \builtin :"#,
    save: include_str!("../../shell/hand-over/save.bash"),
    load: include_str!("../../shell/hand-over/load.bash"),
};

const ZSH: Dialect = Dialect {
    relay: include_str!("../../shell/relay.zsh"),
    in_place: include_str!("../../shell/in-place.zsh"),
    // The second shell cannot skip the system's file, so what that sets is handed over too.
    is_first: "[[ ! -e /etc/zshenv && ! -e /etc/zsh/zshenv && (-n ${__bash_diet_zdotdir+ours} || \
        $LINENO:$ZSH_EVAL_CONTEXT:${funcfiletrace[1]-} == @THIS_LINE@:file:file:*/.zshenv:1) ]]",
    place: r#"zsh "${funcsourcetrace[-1]%:*}" "${${funcsourcetrace[@]:0:1}%:*}" "${(j: :)${funcfiletrace[@]##*:}}""#,
    unexport: r"\builtin typeset -g +x -m '__bash_diet_*'",
    save: include_str!("../../shell/hand-over/save.zsh"),
    load: include_str!("../../shell/hand-over/load.zsh"),
};

impl Shell {
    pub const ALL: [Shell; 2] = [Shell::Bash, Shell::Zsh];

    pub fn name(self) -> &'static str {
        match self {
            Shell::Bash => "bash",
            Shell::Zsh => "zsh",
        }
    }

    pub fn dialect(self) -> Dialect {
        if self == Shell::Bash { BASH } else { ZSH }
    }

    /// The code that replaces the shell by the relay. `saved` is the word that names the saved state, or an empty one.
    pub fn relay(self, saved: &str) -> String {
        without_comments(self.dialect().relay).replace("@SAVED@", saved)
    }

    /// The preamble that calls `binary`.
    pub fn preamble(self, binary: &Path) -> String {
        self.complete("@PREAMBLE@", binary)
    }

    /// `source` with the preamble in it, and without the comments that the shell would read on every call.
    fn complete(self, source: &str, binary: &Path) -> String {
        let Dialect { in_place, is_first, place, unexport, .. } = self.dialect();
        let code = source
            .replace("@PREAMBLE@", include_str!("../../shell/preamble.sh"))
            .replace("@CLAUDE@", include_str!("../../shell/claude.sh"))
            .replace("@ASK@", include_str!("../../shell/ask.sh"))
            .replace("@RELAY@", &self.relay("''"))
            .replace("@IN_PLACE@", in_place)
            .replace("@IS_FIRST@", is_first)
            .replace("@PLACE@", place)
            .replace("@UNEXPORT@", unexport);
        let code = format!("{FIRST_LINE}{}\n{LAST_LINE}", without_comments(&code));
        let numbered = |(line, number): (&str, usize)| line.replace("@THIS_LINE@", &number.to_string());
        let code: String = code.split_inclusive('\n').zip(1..).map(numbered).collect();
        let cue_ends: Vec<String> = CUES.iter().map(|cue| format!("*{cue}[!a-z]*")).collect();
        let markers: Vec<(&str, &str)> =
            agents::ALL.iter().filter_map(|agent| Some((agent.marker, agent.own_shell_test?))).collect();
        let values: Vec<String> = markers.iter().map(|(name, _)| format!("${{{name}-}}")).collect();
        let tests: Vec<&str> = markers.iter().map(|(_, test)| *test).collect();
        code.replace("@MARKER_VALUES@", &values.join(":"))
            .replace("@IS_AGENTS_SHELL@", &tests.join(" || "))
            .replace("@HINTS@", &[HINTS, signs::COMMANDS].concat().join("|"))
            .replace("@SIGNS@", signs::OUTPUT)
            .replace("@SECRET_NAMES@", signs::NAMES)
            .replace("@ALL_NAMES@", &signs::all_names())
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
            Shell::Bash => include_str!("../../shell/env.bash"),
            Shell::Zsh => include_str!("../../shell/env.zsh"),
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

/// Gives `BASH_ENV` the value that it would have without us. Shells below a relay have no use for the preamble, and
/// parsing it would be a quarter of their start. `.zshenv` does the same for `ZDOTDIR`.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn restore_bash_env() {
    if !std::env::var_os("BASH_ENV").is_some_and(|file| is_all_ours(Path::new(&file))) {
        return;
    }
    // SAFETY: the caller's promise.
    unsafe {
        match std::env::var_os(NEXT_BASH_ENV) {
            Some(theirs) => std::env::set_var("BASH_ENV", theirs),
            None => std::env::remove_var("BASH_ENV"),
        }
        std::env::remove_var(NEXT_BASH_ENV);
    }
}

/// Whether the file holds a preamble, and nothing of the user's before or after it.
fn is_all_ours(path: &Path) -> bool {
    path.is_file() && std::fs::read(path).is_ok_and(|text| split_around(&text) == Some((&[], &[])))
}

/// The text before and after the preamble in it.
pub fn split_around(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (start, end) = (memmem::find(text, FIRST_LINE.as_bytes())?, memmem::rfind(text, LAST_LINE.as_bytes())?);
    Some((&text[..start], &text[end + LAST_LINE.len()..]))
}

/// A path as a value of `BASH_ENV`, which bash expands as if it stood in double quotes.
pub fn as_bash_env(path: &Path) -> OsString {
    let escape = |byte: &u8| br#"\"$`"#.contains(byte).then_some(b'\\').into_iter().chain([*byte]);
    OsString::from_vec(path.as_os_str().as_encoded_bytes().iter().flat_map(escape).collect())
}

/// A shell parses every character on every call, indentation too.
pub fn without_comments(source: &str) -> String {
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
