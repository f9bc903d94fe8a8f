//! Whether a name says that its value is a credential.

use crate::text::scan::is_among;

/// A word that ends in one of these: `TOKEN`, `PGPASSWORD`, `authtoken`.
const SURE_ENDINGS: &str = "token secret password passwd passphrase apikey accesskey secretkey privatekey masterkey \
    accountkey authkey requirepass sshpass pgpass dbpass";
/// These also name paths and settings, so the value has a say.
const LIKELY: &str = "key keys pass pwd pw pat auth authorization credential credentials creds cookie salt jwt bearer \
    tokens secrets passwords signature sig";
/// A last word that makes the name one about a secret: `TOKEN_FILE`, `secretName`.
const ABOUT: &str = "file files filename path dir directory folder home url uri endpoint host server port name names \
    id ids arn ref type kind sock socket ttl expiry expires expiration lifetime timeout seconds minutes hours days at \
    on date time length len size limit count max min budget enabled disabled required helper command cmd mode method \
    provider backend store manager region version user username email header prefix policy algorithm scope scopes \
    issuer audience domain status state source format usage descriptor fd rounds location project namespace";
/// The word before, where a key or token opens nothing: `PUBLIC_KEY`, `NextToken`.
const OPEN_KEYS: &str = "public pub publishable gpg sort partition cache config idempotency foreign topology tag \
    label object s3 row hash range routing sandbox host site kms short hot dedup";
const OPEN_TOKENS: &str = "next page continuation pagination sync cancellation idempotency change";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Secrecy {
    Sure,
    Likely,
}

pub fn is_secret_name(name: &str) -> bool {
    secrecy(name).is_some()
}

pub fn is_secret(name: &str, value: &str) -> bool {
    let is_plural = || name.ends_with(['s', 'S']) && !name.to_lowercase().ends_with("pass");
    match secrecy(name) {
        None => false,
        Some(_) if is_placeholder(value) => false,
        Some(Secrecy::Sure) => true,
        Some(Secrecy::Likely) => {
            let is_count = is_plural() && value.bytes().all(|byte| byte.is_ascii_digit());
            let is_scheme = is_among("basic digest oauth oauth2 oidc ldap token password", &value.to_lowercase());
            !is_path(value) && !is_count && !is_scheme
        }
    }
}

/// A value that says whether there is a secret, and not which.
pub fn is_placeholder(value: &str) -> bool {
    let is_word = |word: &str| value.eq_ignore_ascii_case(word);
    value.bytes().all(|byte| byte == b'*')
        || "0 1 true false yes no on off null none nil {} [] () redacted data+omitted [masked]".split(' ').any(is_word)
        || value.starts_with('<') && (value.ends_with('>') || value.starts_with("<set to "))
        || value.strip_suffix(" bytes").is_some_and(|count| count.parse::<u64>().is_ok())
        || is_reference(value)
}

/// `${NAME}` or `$(NAME)`, which a container or its program fills in.
fn is_reference(value: &str) -> bool {
    let name = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let name = name.or_else(|| value.strip_prefix("$(")?.strip_suffix(')'));
    name.is_some_and(|name| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_'))
}

/// Base64 may start with a slash too, but soon shows a digit beside mixed case.
pub fn is_path(value: &str) -> bool {
    let is_random = |part: &str| {
        let has = |test: fn(&u8) -> bool| part.as_bytes().iter().any(test);
        has(u8::is_ascii_digit) && has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase) && !part.contains('.')
    };
    ["~/", "./", "../", "/home/", "/Users/", "/tmp/", "/var/", "/private/"].iter().any(|it| value.starts_with(it))
        || value.starts_with('/') && !value.contains(['+', '=']) && !value.split('/').any(is_random)
}

fn secrecy(name: &str) -> Option<Secrecy> {
    let words = words(name);
    let last = words.last()?.as_str();
    let has = |word: &str| words.iter().any(|found| found == word);
    let is_vault_login = last == "id" && has("secret") && (has("vault") || has("role") || has("approle"));
    if is_vault_login || has("webhook") && matches!(last, "webhook" | "url") && (has("slack") || has("discord")) {
        return Some(Secrecy::Sure);
    }
    // A chart's `existingSecret` names a Secret, and `checksum/secret` restarts a pod when one changes.
    if is_among(ABOUT, last) || name.starts_with("existingSecret") || name.starts_with("checksum/") {
        return None;
    }
    let mut found = None;
    for (at, word) in words.iter().map(String::as_str).enumerate() {
        let before = at.checked_sub(1).map_or("", |before| words[before].as_str());
        match word {
            "token" if is_among(OPEN_TOKENS, before) => {}
            "key" | "keys" if is_among(OPEN_KEYS, before) => {}
            "key" if is_among("api secret access", before) => return Some(Secrecy::Sure),
            // Alone, one is the shell's folder, and the other half of a key-value pair.
            "pwd" if name == "PWD" => {}
            "key" | "keys" if words.len() == 1 && name != "KEY" => {}
            // `AUTH_FLOW`, `KEY_BINDINGS`: the first word is only a topic.
            _ if at == 0 && words.len() > 1 && is_among("auth key keys pass cookie jwt salt sig pw", word) => {}
            _ if SURE_ENDINGS.split(' ').any(|ending| word.ends_with(ending)) => return Some(Secrecy::Sure),
            _ if is_among(LIKELY, word) => found = Some(Secrecy::Likely),
            _ => {}
        }
    }
    found
}

/// In lower case, split at punctuation and at the humps of camel case, without trailing digits.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::with_capacity(name.len() + 8);
    let mut previous = ' ';
    for c in name.chars().take(256) {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    let bare = |word| if word == "s3" { word } else { str::trim_end_matches(word, |c: char| c.is_ascii_digit()) };
    spaced.split(' ').map(bare).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
