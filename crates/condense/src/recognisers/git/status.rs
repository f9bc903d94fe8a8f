//! The lists of files that git prints: status, diffstat, and the modes after a commit or a merge.

use crate::formats::paths::{self, Listed, Style};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, fits_any, is_blank, squeeze};

pub const STATUS: Recogniser = Recogniser {
    name: "git-status",
    reads: "git status, long and short; git branch, tag, stash list, worktree and remote",
    cues: &[
        "\nChanges to be committed:",
        "\nChanges not staged for commit:",
        "\nUntracked files:",
        "\nUnmerged paths:",
    ],
    programs: &["git", "yadm"],
    read: read_status,
};

pub const FILES: Recogniser = Recogniser {
    name: "git-stat",
    reads: "diffstats and created or deleted files, from git diff, log, commit, merge and pull",
    cues: &[" file changed, ", " files changed, ", "\n create mode ", "\n delete mode "],
    programs: &["git", "yadm"],
    read: read_files,
};

const BRACES: Style = Style { headings: false, braces: true };
const SECTIONS: &[&str] = &[
    "Changes to be committed:",
    "Changes not staged for commit:",
    "Untracked files:",
    "Unmerged paths:",
    "Ignored files:",
];
/// Hints that say how to go on with a paused merge or rebase are state, and are not among these.
const HINTS: &[&str] = &[
    "  (use \"git add*",
    "  (use \"git restore*",
    "  (use \"git rm*",
    "  (use \"git reset*",
    "  (use \"git push\"*",
    "  (use \"git pull\"*",
    "  (use \"git checkout -- *",
];

fn read_status(page: &Page) {
    let is_short = page.command.origins().any(|git| git.is_git() && git.subcommand() == "status");
    let mut listed = Vec::new();
    let mut section = None;
    for (index, line) in page.open() {
        if SECTIONS.contains(&line) {
            section = Some(line);
            page.keep(index, Rank::Name);
        } else if is_blank(line) {
            section = None;
        } else if fits_any(line, HINTS) {
            if page.may_leave_out() { page.noise(index) } else { page.keep(index, Rank::Detail) }
        } else if let Some((section, entry)) = section.zip(line.strip_prefix('\t')) {
            listed.push(match entry.split_once(": ").filter(|_| !section.ends_with("files:")) {
                Some((change, path)) => Listed::labelled(index, &format!("\t{change}:"), path.trim_start()),
                None => Listed { before: "\t".into(), ..Listed::bare(index, entry) },
            });
        } else if let Some((code, path)) =
            line.split_at_checked(2).filter(|(code, path)| is_short && is_short_entry(code, path))
        {
            listed.push(Listed::labelled(index, code, &path[1..]));
        }
    }
    paths::say_folders_once(page, &listed, BRACES);
    read_refs(page);
}

fn is_short_entry(code: &str, path: &str) -> bool {
    code != "  " && consists_of(code, " MTADRCU?!") && path.starts_with(' ') && !path[1..].contains(' ')
}

/// Branches, tags and the like have no form of their own, so only a command that prints nothing else gives them away.
fn read_refs(page: &Page) {
    let lists = |subcommand| matches!(subcommand, "branch" | "tag" | "worktree" | "remote" | "ls-remote" | "reflog");
    let Some(git) = page.command.sole_origin().filter(|git| git.is_git()) else { return };
    if lists(git.subcommand()) || git.subcommand_args().starts_with(&["stash".into(), "list".into()]) {
        let branches: Vec<Listed> = page
            .open()
            .filter_map(|(index, line)| {
                let name = line.strip_prefix("  ").filter(|name| paths::is_path(name))?;
                Some(Listed::labelled(index, " ", name))
            })
            .collect();
        paths::say_folders_once(page, &branches, BRACES);
        for (index, line) in
            page.open().filter(|(_, line)| !fits_any(line, &["", "error: *", "fatal: *", "warning: *", "hint: *"]))
        {
            page.keep(index, if line.starts_with("* ") { Rank::Name } else { Rank::Row });
        }
    }
}

fn read_files(page: &Page) {
    let (mut stats, mut modes) = (Vec::new(), Vec::new());
    for (index, line) in page.open().filter(|(_, line)| line.starts_with(' ')) {
        if fits(line, " # file* changed*") {
            page.keep(index, Rank::Name);
        } else if fits_any(line, &[" create mode # *", " delete mode # *"]) {
            let path = line.splitn(5, ' ').last().unwrap_or("");
            modes.push(Listed::labelled(index, &line[..line.len() - path.len() - 1], path));
        } else if let Some((path, change)) = line[1..].rsplit_once(" | ").filter(|(path, change)| is_stat(path, change))
        {
            stats.push(Listed { after: format!(" | {}", squeeze(change)), ..Listed::bare(index, path.trim_end()) });
        }
    }
    paths::say_folders_once(page, &modes, BRACES);
    // A rename, `src/{a => b}/c.rs`, has braces of its own that a heading could cut through.
    for run in stats.chunk_by(|a, b| a.path.contains(" => ") == b.path.contains(" => ")) {
        paths::say_folders_once(page, run, Style { headings: !run[0].path.contains(" => "), braces: false });
    }
}

fn is_stat(path: &str, change: &str) -> bool {
    let (count, bar) = change.trim().split_once(' ').unwrap_or((change.trim(), ""));
    let is_count = fits(count, "#") && consists_of(bar, "+-") && (count == "0") == bar.is_empty();
    !path.starts_with(' ') && (is_count || count == "Bin")
}
