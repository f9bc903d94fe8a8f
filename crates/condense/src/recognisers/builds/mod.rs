//! Compilers, bundlers and linters.

mod cargo;

use super::Recogniser;

pub const ALL: &[Recogniser] = &[cargo::CARGO];
