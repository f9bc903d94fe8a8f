//! Masking. In these cases `§` stands for a planted value, and `«…»` encloses any other text that must be masked.

mod chains;
mod documents;
mod stream;
#[path = "../support/mod.rs"]
mod support;
mod values;
mod variables;

use std::path::PathBuf;

use condense::Command;
use condense::mask::{Masker, Surroundings};
use support::Dice;

const PLANTED: &str = "made4up7Value9x";

/// Where a command runs: its variables, and the files in its folder.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    variables: &'a [(&'a str, &'a str)],
    files: &'a [(&'a str, &'a str)],
}

impl Place<'_> {
    fn masker(self, command: &str) -> Option<Masker> {
        let variables =
            Vec::from_iter(self.variables.iter().map(|(name, value)| (name.to_string(), value.to_string())));
        let read = |path: PathBuf| self.files.iter().find(|(name, _)| path == **name).map(|file| file.1.into());
        Masker::new(&Command::parse(command), Surroundings { variables: &variables, read: &read })
    }

    fn masked(self, command: &str, output: &[u8], mut chunk: impl FnMut() -> usize) -> Vec<u8> {
        let Some(mut masker) = self.masker(command) else { return output.to_vec() };
        let (mut out, mut rest) = (Vec::new(), output);
        while !rest.is_empty() {
            let (part, after) = rest.split_at(chunk().min(rest.len()));
            masker.push(part, &mut out);
            rest = after;
        }
        masker.finish(&mut out);
        out
    }

    /// Masks what is marked and nothing else, however the bytes arrive.
    #[track_caller]
    fn check(self, command: &str, marked: &str) {
        let marked = marked.replace('§', &format!("«{PLANTED}»"));
        let output = marked.replace(['«', '»'], "");
        let expected: Vec<&str> = marked.split(['«', '»']).step_by(2).collect();
        let mut dice = Dice(7);
        for most in [100_000, 1, 9] {
            let masked = self.masked(command, output.as_bytes(), || 1 + dice.below(most));
            assert_eq!(String::from_utf8(masked).unwrap(), expected.join("[masked]"), "{command}");
        }
    }
}

fn masked_in(variables: &[(&str, &str)], command: &str, output: &[u8], chunk: impl FnMut() -> usize) -> Vec<u8> {
    Place { variables, files: &[] }.masked(command, output, chunk)
}

#[track_caller]
fn check_in(variables: &[(&str, &str)], command: &str, marked: &str) {
    Place { variables, files: &[] }.check(command, marked);
}

#[track_caller]
fn check(command: &str, marked: &str) {
    check_in(&[], command, marked);
}

fn token(prefix: &str) -> String {
    format!("«{prefix}{}»", "Ab1".repeat(12))
}

fn pem(label: &str, body: &str) -> String {
    format!("-----BEGIN {label}-----\n{body}\n-----END {label}-----")
}
