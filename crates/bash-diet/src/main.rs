//! The bash-diet binary: every side effect around the pure engine in `condense`.

#![cfg_attr(not(test), no_main)]

mod agents;
mod call;
mod capture;
mod cmd;
mod ledger;
mod masking;
mod preamble;
mod recording;
mod report;
mod rules;
mod runtime;
mod store;

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, allow(dead_code, reason = "the tests have a main of their own"))]
unsafe extern "C" fn main(count: c_int, words: *const *const c_char) -> c_int {
    // SAFETY: the C library passes that many strings.
    let word = |at| OsStr::from_bytes(unsafe { CStr::from_ptr(*words.add(at)) }.to_bytes()).to_owned();
    let args: Vec<OsString> = (0..count as usize).map(word).collect();
    runtime::run(|| capture::from_preamble(args.get(1..).unwrap_or_default()).unwrap_or_else(|| cmd::run(args)))
}
