//! What git says around its work. A server's own messages, and any hint that is not stock advice, stay.

use crate::formats::table;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits_any, starts_with_any};

pub const CHATTER: Recogniser = Recogniser {
    name: "git-progress",
    reads: "git push, fetch, pull, clone, merge, rebase, checkout, switch, restore, add and commit",
    cues: &[" objects: ", "\nhint: ", "'detached HEAD'", "Rebasing (", " -> origin/", "\nAuto-merging "],
    programs: &[],
    read,
};

const PROGRESS: &[&str] = &[
    "Enumerating objects: #*",
    "Counting objects: *#%*",
    "Compressing objects: *#%*",
    "Writing objects: *#%*",
    "Receiving objects: *#%*",
    "Unpacking objects: *#%*",
    "Resolving deltas: *#%*",
    "Updating files: *#%*",
    "Delta compression using up to # threads*",
    "Total # (delta #)*",
    "Rebasing (#/#)",
];
/// The first lines of blocks of advice that the error beside them makes plain.
const STOCK_HINTS: &[&str] = &[
    "hint: Resolve all conflicts manually",
    "hint: After resolving the conflicts",
    "hint: Using 'master' as the name",
    "hint: Fix them up in the work tree",
    "hint: Use -f if you really want",
    "hint: use --reapply-cherry-picks",
    "hint: Disable this message with",
];
const DETACHED_ADVICE: &[&str] = &[
    "You are in 'detached HEAD' state. You can look around*",
    "changes and commit them, and you can discard any*",
    "state without impacting any branches*",
    "If you want to create a new branch to retain commits*",
    "do so (now or later) by using *",
    "  git switch -c <new-branch-name>",
    "Or undo this operation with:",
    "  git switch -",
    "Turn off this advice by setting config variable advice.*",
];

fn read(page: &Page) {
    for (index, line) in page.open() {
        let is_last = index + 1 == page.len();
        if fits_any(line.strip_prefix("remote: ").unwrap_or(line).trim_end(), PROGRESS) && !is_last {
            page.noise(index);
        } else if starts_with_any(line, STOCK_HINTS) {
            page.noise_all(index..page.end_of(index, |line| line.starts_with("hint:")));
        } else if line.starts_with("You are in 'detached HEAD' state.") {
            page.shorten(index, "You are in 'detached HEAD' state.", Rank::Name);
        } else if fits_any(line, DETACHED_ADVICE) {
            page.noise(index);
        } else if line.starts_with("CONFLICT (") {
            page.keep(index, Rank::Name);
        } else if fits_any(line, &[r" \* [new *] * -> *", " - [deleted] * -> *", "   *..* * -> *"]) {
            page.rewrite(index, table::narrow(line), Rank::Row);
        }
    }
}
