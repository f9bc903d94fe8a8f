//! How much of a command's output Claude Code passes on whole.

use std::path::Path;

use condense::Command;
use serde::Deserialize;

use crate::call::Call;
use crate::store::files;

const ON_SUCCESS: usize = 30_000;
const ON_FAILURE: usize = 10_000;

/// What stands for a success past the limit: its first 2,000 characters, and the path of the rest.
pub const PREVIEW: u64 = 2_200;

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClientSettings {
    bash_output_max_chars: Option<usize>,
}

pub fn delivers_whole(call: &Call, status: i32) -> usize {
    let on_success = *call.configured_limit.get_or_init(|| on_success(&call.project));
    if is_error(&call.command, status) { on_success.min(ON_FAILURE) } else { on_success }
}

fn on_success(project: &Path) -> usize {
    let setting = super::settings_files(project)
        .iter()
        .find_map(|file| files::read_json::<ClientSettings>(file).ok()?.bash_output_max_chars);
    let variable = || std::env::var("BASH_MAX_OUTPUT_LENGTH").ok()?.trim().parse().ok().filter(|size| *size > 0);
    // The setting wins and moves the limit either way; the variable can only lower it.
    match setting {
        Some(size) => size.clamp(4_000, 128_000),
        None => variable().map_or(ON_SUCCESS, |size: usize| size.min(ON_SUCCESS)),
    }
}

pub fn is_error(command: &Command, status: i32) -> bool {
    status != 0 && !(status == 1 && answers_with_one(command))
}

/// Whether the model would never see the end: of an error, the client reads only as much as of a success.
pub fn loses_end(call: &Call, status: i32, bytes: u64) -> bool {
    is_error(&call.command, status) && bytes > delivers_whole(call, 0) as u64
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
