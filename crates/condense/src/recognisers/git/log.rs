//! Commits as `git log` and `git show` print them by default.

use crate::command::{Command, Program};
use crate::formats::diff;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{WordList, counted, fits, is_blank, squeeze, starts_with_any};

pub const LOG: Recogniser =
    Recogniser { name: "git-log", reads: "git log, git show", cues: &["\ncommit "], programs: &[], read };

const COMMITS_SHOWN: usize = 10;
const FIELDS: &[&str] = &["Merge: ", "Author: ", "AuthorDate: ", "Commit: ", "CommitDate: ", "Date: "];
/// Arguments that leave the choice of commits open. Any other may be a path, a search, a range or a count.
const DISPLAY_OPTIONS: WordList =
    WordList("-p --patch --stat --shortstat --name-only --name-status --decorate --color --no-color --all --no-merges");

fn read(page: &Page) {
    let mut starts = page.find(is_commit);
    starts.retain(|index| starts_with_any(page.line(index + 1), FIELDS));
    let is_capped = page.may_leave_out() && is_open_ended(page.command);
    let shown = if !is_capped {
        starts.len()
    } else if page.is_first {
        starts.len().min(COMMITS_SHOWN)
    } else {
        0
    };
    let author =
        |start: &usize| (start + 1..start + 3).map(|index| page.line(index)).find(|line| line.starts_with("Author: "));
    let sole_author = starts
        .first()
        .and_then(author)
        .filter(|first| shown > 2 && starts[..shown].iter().all(|start| author(start) == Some(first)));
    if let Some(author) = sole_author {
        page.insert(starts[0], format!("[each commit shown] {}", squeeze(author)), Rank::Name);
    }
    starts[..shown].iter().for_each(|start| read_commit(page, *start, sole_author));

    if let Some(first_hidden) = starts.get(shown) {
        page.note(*first_hidden, format!("{} left out", counted(starts.len() - shown, "older commit")));
        let is_alone = page.command.sole_origin().is_some();
        let end = if is_alone { page.len() } else { message_end(page, starts[starts.len() - 1]) };
        for (index, line) in page.open_in(if page.is_first { *first_hidden } else { 0 }..end) {
            if is_commit(line) || is_blank(line) || starts_with_any(line, FIELDS) || diff::may_hold(line) {
                page.noise(index);
            }
        }
    }
}

fn is_commit(line: &str) -> bool {
    let hash = line.strip_prefix("commit ").and_then(|rest| rest.split(' ').next());
    hash.is_some_and(|hash| hash.len() >= 7 && hash.bytes().all(|b| b.is_ascii_hexdigit()))
}

/// Whether the only `git log` chooses no commits, and has nothing after it in its pipeline.
fn is_open_ended(command: &Command) -> bool {
    let lists_commits = |program: &Program| program.is_git() && matches!(program.subcommand(), "log" | "show");
    let mut logs = command.pipelines().iter().filter(|pipeline| pipeline.stages.iter().any(lists_commits));
    let (Some(pipeline), None) = (logs.next(), logs.next()) else { return false };
    let passes_on = pipeline.stages[1..].iter().all(|stage| stage.name == "cat");
    let Some((subcommand, args)) = pipeline.stages[0].subcommand_args().split_first() else { return false };
    passes_on && subcommand == "log" && args.iter().all(|arg| DISPLAY_OPTIONS.has(arg))
}

fn message_end(page: &Page, start: usize) -> usize {
    page.end_of(start + 1, |line| starts_with_any(line, FIELDS) || line.starts_with("    ") || line.is_empty())
}

/// The header on one line, then the message with less indentation.
fn read_commit(page: &Page, start: usize, said_above: Option<&str>) {
    let header_end = page.end_of(start + 1, |line| starts_with_any(line, FIELDS));
    let fields: Vec<&str> =
        page.lines[start..header_end].iter().copied().filter(|field| Some(*field) != said_above).collect();
    page.rewrite(start, squeeze(&fields.join(" ")), Rank::Name);
    page.merge_all(start..header_end);
    let mut rank = Rank::Cause;
    for (index, line) in page.open_in(header_end..message_end(page, header_end - 1)) {
        if line.is_empty() {
            page.merge(index);
        } else if fits(line, "    *") {
            page.rewrite(
                index,
                if line == "    " { "" } else { &line[2..] },
                std::mem::replace(&mut rank, Rank::Content),
            );
        }
    }
}
