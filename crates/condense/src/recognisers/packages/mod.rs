//! Package managers. What was installed, what changed and what went wrong stay; fetching and unpacking go.

mod installers;
mod npm;
mod trees;

use super::Recogniser;

pub const ALL: &[Recogniser] = &[
    trees::DEPENDENCY_TREES,
    npm::NPM,
    installers::PIP,
    installers::UV,
    installers::GO,
    installers::BUNDLE,
    installers::BREW,
    installers::APT,
];

/// Whether a line is a package manager's progress, for output that holds theirs behind a prefix.
pub fn is_chatter(line: &str) -> bool {
    installers::CHATTERS.iter().chain([&npm::CHATTER]).any(|chatter| chatter.covers(line))
}
