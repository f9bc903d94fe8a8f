//! Whether a name says that its value is a credential, and whether the value could be one.

use crate::text::scan::{WordList, contains_any, is_number, starts_with_any};

/// Every secret's name has one of these in it, which rules out most names quickly.
const STEMS: &[&str] = &["tok", "sec", "pas", "key", "pw", "pat", "auth", "cred", "ook", "salt", "jwt", "bear", "sig"];
/// A word that ends in one of these: `TOKEN`, `PGPASSWORD`, `authtoken`.
const SURE_ENDINGS: &str = "token secret password passwd passphrase apikey accesskey secretkey privatekey masterkey \
    accountkey authkey requirepass sshpass pgpass dbpass smtppass";
/// These also name paths and settings, so the value has a say.
const LIKELY: WordList = WordList(
    "key keys pass pwd pw pat auth authorization credential credentials creds cookie salt jwt bearer tokens secrets \
    passwords signature sig",
);
/// A last word that makes the name one about a secret: `TOKEN_FILE`, `secretName`.
const ABOUT: WordList = WordList(
    "file files filename path dir directory folder home url uri endpoint host server port name names id ids arn ref \
    type kind sock socket ttl expiry expires expiration lifetime timeout seconds minutes hours days at on date time \
    length len size limit count max min budget enabled disabled required helper command cmd mode method provider \
    backend store manager region version user username email header prefix policy algorithm scope scopes issuer \
    audience domain status state source format usage descriptor fd rounds location project namespace",
);
/// Last words that only say which of several secrets it is: `DB_PASSWORD_PROD`.
const QUALIFIERS: WordList = WordList(
    "prod production staging stage dev development test testing qa local live old new previous current primary \
    secondary admin root master owner reader writer ro rw base value data raw plain hash b",
);
/// A password's name may end in any role, as in `PASSWORD_WORKER`, so only these make it a setting's.
const PASSWORD_SETTINGS: WordList = WordList(
    "hasher hashers hashing encoder encoding encryption validator validators validation generator strength complexity \
    storage authentication scheme rule rules level field engine strategy age rate template",
);
/// How the names of other settings end: `TOKEN_STORAGE`, `SECRET_LOADER`.
const SETTING_ENDINGS: WordList = WordList("er ers or ors ing tion ity cy gy ment age ate th ule ules eme vel eld ine");
const ALGORITHMS: WordList = WordList("argon bcrypt scrypt pbkdf sha1 sha2 sha5 sha- md5 aes hs2 hs3 hs5 rs2 es2");
/// The word before, where a key or token opens nothing: `PUBLIC_KEY`, `NextToken`.
const OPEN_KEYS: WordList = WordList(
    "public pub publishable gpg sort partition cache config idempotency foreign topology tag label object s3 row hash \
    range routing sandbox host site kms short hot dedup",
);
const OPEN_TOKENS: WordList = WordList("next page continuation pagination sync cancellation idempotency change");
const PLACEHOLDERS: WordList = WordList(
    "0 1 true false yes no on off null none nil undefined unset missing {} [] () redacted data+omitted [masked] \
    (protected) (null) (none) (unset) (empty)",
);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    /// The name ends in a secret: `GITHUB_TOKEN`.
    Sure,
    /// It may name a path or a choice: `SIGNING_KEY`, `AUTH`.
    Likely,
    /// Other words follow the secret's, so it may be a setting: `TOKEN_GITHUB`, but also `TOKEN_BUCKET_RATE`.
    Mentioned,
}

pub fn is_secret_name(name: &str) -> bool {
    secrecy(name).is_some()
}

pub fn is_secret(name: &str, value: &str) -> bool {
    let Some(secrecy) = secrecy(name).filter(|_| !is_placeholder(value)) else { return false };
    let lower = value.to_lowercase();
    match secrecy {
        Secrecy::Sure => true,
        _ if is_path(value) => false,
        Secrecy::Likely => {
            let is_count = name.ends_with(['s', 'S']) && !name.to_lowercase().ends_with("pass") && is_number(value);
            !is_count && !WordList("basic digest oauth oauth2 oidc ldap token password").has(&lower)
        }
        Secrecy::Mentioned => !is_setting(&name.to_lowercase(), &lower) || is_random(value),
    }
}

/// Whether a name that mentions a secret has a number, an algorithm or a choice as its value. Both are in lower case.
fn is_setting(name: &str, value: &str) -> bool {
    // People choose words and short numbers as passwords, so there the name must end like a setting's.
    let is_password = name.contains("pass");
    let ends_so = if is_password { PASSWORD_SETTINGS } else { SETTING_ENDINGS }.iter().any(|end| name.ends_with(end));
    let digits = value.bytes().take_while(u8::is_ascii_digit).count();
    let is_words = value.chars().all(|c| c.is_alphabetic() || "-_.,/".contains(c) || c.is_numeric() && value.len() < 7);
    (value.len() < 16 || ends_so) && ALGORITHMS.iter().any(|name| value.split('.').any(|it| it.starts_with(name)))
        || digits > 0 && value.len() <= if is_password && !ends_so { 4 } else { 8 } && (digits < 4 || !is_password)
        || is_words && (ends_so || !is_password && value.len() < 12 && !value.contains(char::is_numeric))
}

/// A value that says whether there is a secret, and not which.
pub fn is_placeholder(value: &str) -> bool {
    // `${NAME}` or `$(NAME)`, which a container or its program fills in.
    let reference = value.strip_prefix("${").or(value.strip_prefix("$(")).and_then(|it| it.strip_suffix(['}', ')']));
    value.bytes().all(|byte| byte == b'*')
        || value.len() < 16 && PLACEHOLDERS.has(&value.to_ascii_lowercase())
        || value.starts_with('<') && (value.ends_with('>') || value.starts_with("<set to "))
        || value.strip_suffix(" bytes").is_some_and(is_number)
        || reference.is_some_and(is_upper_case)
}

/// Spelled as environment variables usually are: `DB_PASSWORD`.
pub fn is_upper_case(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_uppercase() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Without its opening quote, and its closing one if it has both.
pub fn unquoted(text: &str) -> &str {
    let inner = text.trim_end().strip_prefix("$'").or(text.trim_end().strip_prefix(['"', '\'']));
    inner.map_or(text.trim_end(), |inner| inner.strip_suffix(['"', '\'']).unwrap_or(inner))
}

pub fn is_base64(text: &str) -> bool {
    let body = text.trim_end_matches('=');
    !body.is_empty() && body.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(&byte))
}

pub fn is_mixed(text: &str) -> bool {
    text.contains(char::is_uppercase) && text.contains(char::is_numeric)
}

/// Base64 may start with a slash too, but soon shows a digit beside mixed case.
pub fn is_path(value: &str) -> bool {
    let is_mixed = |part: &str| is_mixed(part) && part.contains(char::is_lowercase) && !part.contains('.');
    starts_with_any(value, &["~/", "./", "../", "/home/", "/Users/", "/tmp/", "/var/", "/private/"])
        || value.starts_with('/') && !value.contains(['+', '=']) && !value.split('/').any(is_mixed)
}

/// Whether it looks generated: no word, name or number that a person would choose for something else.
pub fn is_random(value: &str) -> bool {
    let longest_word = value.split(|c: char| !c.is_alphanumeric()).map(str::len).max().unwrap_or(0);
    // How often a digit meets a letter, or a capital follows a small letter.
    let is_change = |pair: &&[u8]| {
        pair.iter().all(u8::is_ascii_alphanumeric) && pair[0].is_ascii_digit() != pair[1].is_ascii_digit()
            || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
    };
    let changes = value.as_bytes().windows(2).filter(is_change).count();
    value.len() >= 8 && changes >= 3.max(value.len().min(32) / 5) || longest_word >= 20 && !value.contains('.')
}

pub fn secrecy(name: &str) -> Option<Secrecy> {
    let words = contains_any(&name.to_ascii_lowercase(), STEMS).then(|| words(name))?;
    let last = words.last()?.as_str();
    let has = |word: &str| words.iter().any(|found| found == word);
    let is_vault_login = last == "id" && has("secret") && (has("vault") || has("role") || has("approle"));
    if is_vault_login || has("webhook") && matches!(last, "webhook" | "url") && (has("slack") || has("discord")) {
        return Some(Secrecy::Sure);
    }
    let (at, secrecy) = (0..words.len()).rev().find_map(|at| {
        let (word, before) = (words[at].as_str(), at.checked_sub(1).map_or("", |before| words[before].as_str()));
        match word {
            "token" if OPEN_TOKENS.has(before) => None,
            "key" | "keys" if OPEN_KEYS.has(before) => None,
            "key" if matches!(before, "api" | "secret" | "access") => Some((at, Secrecy::Sure)),
            // Alone, one is the shell's folder, and the other half of a key-value pair.
            "pwd" if name == "PWD" => None,
            "key" | "keys" if words.len() == 1 && name != "KEY" => None,
            // Only a topic: `AUTH_FLOW`, `KEY_BINDINGS`.
            _ if at == 0 && words.len() > 1 && WordList("auth key keys pass cookie jwt salt sig pw").has(word) => None,
            _ if SURE_ENDINGS.split(' ').any(|ending| word.ends_with(ending)) => Some((at, Secrecy::Sure)),
            _ => LIKELY.has(word).then_some((at, Secrecy::Likely)),
        }
    })?;
    // A chart's `existingSecret` names a Secret, `checksum/secret` is a hash, and git's `branch.fix-token` a branch.
    if ABOUT.has(last) || starts_with_any(name, &["existingSecret", "checksum/", "branch.", "submodule."]) {
        return None;
    }
    Some(if words[at + 1..].iter().all(|word| QUALIFIERS.has(word)) { secrecy } else { Secrecy::Mentioned })
}

/// In lower case, split at punctuation and at the humps of camel case, without trailing digits.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 8);
    for (c, before) in name.chars().zip([' '].into_iter().chain(name.chars())).take(256) {
        spaced.extend((c.is_ascii_uppercase() && before.is_ascii_lowercase()).then_some(' '));
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    let bare = |word| if word == "s3" { word } else { str::trim_end_matches(word, |c: char| c.is_ascii_digit()) };
    spaced.split(' ').map(bare).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
