//! How much of a command's output Claude Code passes on whole.

use condense::Command;
use serde::Deserialize;

use crate::call::Call;
use crate::store::files;

const ON_SUCCESS: usize = 30_000;
const ON_FAILURE: usize = 10_000;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientSettings {
    bash_output_max_chars: Option<usize>,
}

pub fn delivers_whole(call: &Call, status: i32) -> usize {
    let setting = super::settings_files(&call.project)
        .iter()
        .find_map(|file| files::read_json::<ClientSettings>(file).ok()?.bash_output_max_chars);
    let variable = || std::env::var("BASH_MAX_OUTPUT_LENGTH").ok()?.trim().parse().ok().filter(|size| *size > 0);
    // The setting wins and moves the limit either way; the variable can only lower it.
    let on_success = match setting {
        Some(size) => size.clamp(4_000, 128_000),
        None => variable().map_or(ON_SUCCESS, |size: usize| size.min(ON_SUCCESS)),
    };
    if status == 0 || (status == 1 && answers_with_one(&call.command)) {
        on_success
    } else {
        on_success.min(ON_FAILURE)
    }
}

/// Whether the client takes status 1 of this command for an answer ("no match") and not for an error.
fn answers_with_one(command: &Command) -> bool {
    let Some(last) = command.programs().last() else { return false };
    // The client does not look past a path or a wrapper.
    let is_wrapped =
        || command.line().split_whitespace().any(|word| ["timeout", "env", "sudo", "nice"].contains(&word));
    let words: Vec<&str> = last.words.iter().map(String::as_str).take(2).collect();
    matches!(
        words[..],
        ["grep" | "egrep" | "fgrep" | "rg" | "diff" | "find" | "test" | "[", ..] | ["git", "grep" | "diff"]
    ) && !is_wrapped()
}
