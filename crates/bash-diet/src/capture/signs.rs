//! Shell patterns by which the preamble tells, with no process, that a command or its small output may show a secret.
//! A match only starts the binary, which decides.

/// Commands that list secrets, but whose words are too common to be among the masker's cues.
pub const COMMANDS: &[&str] =
    &["*' remote '*", "*' config '[-gl]*", "*' config '*.[tp][oa][ks]*", "*[!a-z]'ps e'*", "*'ps aux'[ew]*"];

/// Output that has the form of a listing, other than `NAME=value`.
pub const OUTPUT: &str = concat!(
    r#"*://*@*|*.token=*|*.password=*|*'kind: Secret'*|*\"Secret*|*AccessKey*|*SecureString*|"#,
    r#"*expiresOn*|*.vault.azure.*|*\"keyName*|*\"slotSetting*"#
);

/// The names of variables that may hold a secret.
pub const NAMES: &str = "*TOKEN*|*SECRET*|*PASS*|*KEY*|*_PW*|*_PAT|*_AUTH|*CRED*|*JWT*|*SALT*|*COOKIE*|*HOOK*";

/// The words that bash expands to the names of all its variables in upper case. It has no shorter way without a fork.
pub fn all_names() -> String {
    ('A'..='Z').map(|letter| format!("\"${{!{letter}@}}\"")).collect::<Vec<_>>().join(" ")
}
