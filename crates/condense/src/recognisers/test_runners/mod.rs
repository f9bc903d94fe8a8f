//! Test runners. A passing run is its count line; a failing one keeps each failure whole, less library frames.

mod cargo_test;
mod go_test;
mod pytest;

use super::Recogniser;

pub const ALL: &[Recogniser] = &[cargo_test::CARGO_TEST, pytest::PYTEST, go_test::GO_TEST];
