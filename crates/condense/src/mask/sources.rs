//! Which commands list secrets.

use super::names::is_secret_name;
use super::queries::option;
use crate::command::{Command, Program};
use crate::text::scan::is_among;

/// A line that lists secrets has one of these as a word, so a shell pattern can rule out most lines.
pub const CUES: &[&str] = &[
    "env", "printenv", "export", "set", "declare", "typeset", "readonly", "inspect", "compose", "kubectl", "oc", "aws",
    "helm", "gcloud", "az", "auth",
];

pub fn has_cue(line: &str) -> bool {
    line.split(|c: char| !c.is_ascii_alphabetic()).any(|word| CUES.contains(&word))
}

/// They run a command elsewhere, or with more variables.
pub const CARRIERS: &str = "ssh docker podman nerdctl docker-compose kubectl oc heroku fly railway doppler dotenv \
    direnv mise op aws-vault npm pnpm yarn su wsl nix-shell conda bash-diet";

/// Calls whose reply has a secret under a general key such as `value`, or is the secret.
const AWS_PAYLOAD: &str = "get-secret-value batch-get-secret-value get-parameter get-parameters get-parameters-by-path \
    get-parameter-history decrypt generate-data-key create-key-pair get-password-data get-api-key get-api-keys";
const AWS_VALUE: &str = "get-login-password generate-db-auth-token get-login";
/// Calls whose reply has secrets under telling names.
const AWS_NAMED: &str = "export-credentials get-session-token get-federation-token create-access-key get-token \
    get-authorization-token get-role-credentials get-random-password get-cluster-credentials initiate-auth \
    admin-initiate-auth get-credentials-for-identity create-service-specific-credential create-token \
    assume-role assume-role-with-saml assume-role-with-web-identity describe-user-pool-client";
/// Calls whose reply has a program's environment among much else.
const AWS_SETTINGS: &str = "get-function get-function-configuration list-functions list-versions-by-function \
    create-function update-function-code update-function-configuration publish-version describe-task-definition \
    register-task-definition deregister-task-definition";
const AZ_NAMED: &str =
    "get-access-token create-for-rbac --expose-token list-publishing-profiles list-publishing-credentials";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Variables {
        quotes: bool,
    },
    /// Secrets under telling names, among much that is harmless.
    Settings,
    /// A short reply that is there to deliver a secret.
    Reply {
        payload: bool,
    },
    Value,
}

pub fn source(program: &Program) -> Option<Source> {
    let has = |word: &str| program.args.iter().any(|arg| arg == word);
    let has_any = |list: &str| program.args.iter().any(|arg| is_among(list, arg));
    let operands = || program.operands(&["-u", "--unset"]);
    let is_secret_object = |arg: &String| {
        arg.to_lowercase()
            .split(',')
            .any(|kind| is_among("secret secrets", kind.split(['/', '.']).next().unwrap_or_default()))
    };
    let when = |condition: bool, source| condition.then_some(source);
    if program.has_option(&["--help"]) {
        return None;
    }
    match &*program.name {
        "env" | "genv" => Some(Source::Variables { quotes: false }),
        "printenv" if operands().any(|name| is_secret_name(name) || name.contains('$')) => Some(Source::Value),
        "printenv" => Some(Source::Variables { quotes: false }),
        "set" => when(program.args.is_empty(), Source::Variables { quotes: true }),
        "export" | "readonly" | "declare" | "typeset" => {
            // zsh prints a variable that `typeset` only names.
            let shows = program.has_short('p') || program.name == "typeset" && !program.args.concat().contains('=');
            let lists = (shows || operands().next().is_none()) && !program.has_short('f') && !program.has_short('F');
            when(lists, Source::Variables { quotes: true })
        }
        "docker" | "podman" | "nerdctl" | "docker-compose" => {
            let composes = has("config") && (has("compose") || program.name == "docker-compose");
            when((has("inspect") || composes) && !has_any("exec run"), Source::Settings)
        }
        "kubectl" | "oc" if has_any("exec run") => None,
        "kubectl" | "oc" if has("get") && option(program, &["--raw"]).is_some_and(|path| path.contains("/secrets")) => {
            Some(Source::Reply { payload: true })
        }
        "kubectl" | "oc" if has("create") && has("token") => match option(program, &["-o", "--output"]) {
            Some(_) => Some(Source::Reply { payload: false }),
            None => Some(Source::Value),
        },
        "kubectl" | "oc" if prints_objects(program) && program.args.iter().any(is_secret_object) => {
            Some(Source::Reply { payload: true })
        }
        "kubectl" | "oc" if has("whoami") && has_any("-t --show-token") => Some(Source::Value),
        "kubectl" | "oc" => {
            when(has("describe") || has("config") && has("view") || prints_objects(program), Source::Settings)
        }
        "helm" => when(has("get") || has("status") && (prints_objects(program) || has("--debug")), Source::Settings),
        "gh" | "glab" => when(has("auth") && has("token"), Source::Value)
            .or(when(has("auth") && (program.has_short('t') || has("--show-token")), Source::Settings)),
        "aws" if has("configure") && has("get") => {
            when(program.args.iter().any(|arg| is_secret_name(arg)), Source::Value)
        }
        "aws" => when(has_any(AWS_VALUE), Source::Value)
            .or(when(has_any(AWS_PAYLOAD), Source::Reply { payload: true }))
            .or(when(has_any(AWS_NAMED), Source::Reply { payload: false }))
            .or(when(has_any(AWS_SETTINGS), Source::Settings)),
        "gcloud" => when(
            has_any("print-access-token print-identity-token print-refresh-token") || has("secrets") && has("access"),
            Source::Value,
        )
        .or(when(has_any("get-key-string"), Source::Reply { payload: true }))
        .or(when(has_any("config-helper") || has("auth") && has("describe"), Source::Reply { payload: false })),
        "az" => {
            let lists_keys =
                has_any("keys credential secret admin-key") && has_any("list show renew regenerate set reset");
            let is_payload = lists_keys && !(has("keyvault") && has("list"))
                || has_any("list-keys show-connection-string generate-sas");
            when(is_payload, Source::Reply { payload: true })
                .or(when(has_any(AZ_NAMED), Source::Reply { payload: false }))
                .or(when(has_any("appsettings connection-string"), Source::Settings))
        }
        _ => None,
    }
}

/// The command within `docker exec app env` or `ssh host 'env | sort'`.
pub fn carried(carrier: &Program) -> Option<String> {
    (0..carrier.args.len()).find_map(|at| {
        let inner = match &carrier.args[at..] {
            [script] if script.contains(' ') => Command::parse(script),
            // Not `docker volume rm env` or `kubectl config set`.
            words @ [first, ..]
                if is_among(
                    "env printenv aws gcloud az gh kubectl helm docker sh bash zsh",
                    first.rsplit('/').next()?,
                ) =>
            {
                Command::from_words(words)
            }
            _ => return None,
        };
        let lists = inner.programs().any(|program| source(program).is_some());
        lists.then(|| inner.line().to_owned())
    })
}

/// Whether kubectl or helm is asked for more of an object than a row of a table.
fn prints_objects(program: &Program) -> bool {
    option(program, &["-o", "--output", "--template"]).is_some_and(|format| !is_among("name wide table", format))
}
