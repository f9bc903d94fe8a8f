//! Package managers. What was installed, what changed and what went wrong stay; fetching and unpacking go.

mod installers;
mod npm;
mod trees;

use super::Recogniser;
use crate::formats::chatter::Chatter;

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

/// Whether a line is a package manager's noise, for output that holds theirs behind a prefix.
pub fn is_noise(line: &str) -> bool {
    chatters().any(|chatter| chatter.is_noise(line))
}

/// Likewise for a step, which says what the package manager is working on.
pub fn is_step(line: &str) -> bool {
    chatters().any(|chatter| chatter.is_step(line)) || installers::is_gem_step(line)
}

fn chatters() -> impl Iterator<Item = &'static Chatter> {
    installers::CHATTERS.iter().chain([&npm::CHATTER])
}
