//! GitHub and GitLab: their APIs, the pages that `gh` and `glab` print, and CI logs.

mod api;
mod markup;
mod runs;

pub use runs::RUNS;

use super::Recogniser;

/// These come before tools' recognisers: an issue's text may quote any tool's output.
pub const QUOTING: &[Recogniser] = &[api::API, markup::PAGES];
pub const ALL: &[Recogniser] = &[RUNS];
