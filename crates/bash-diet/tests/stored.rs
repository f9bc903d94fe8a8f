//! What release 0.1.0 stored still opens whole. The files in `stored/0.1.0` are as it wrote or read them.

mod support;

use std::fs;
use std::path::Path;

use serde_json::json;
use support::reports::fields;
use support::transcript::Transcript;
use support::{User, text};

fn upgraded_user() -> User {
    let user = User::new();
    let day = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(48)).strftime("%F").to_string();
    let root = json!(user.root).to_string();
    let own = |name: &str| user.data().join(name);
    for (name, place) in [
        ("settings.json", own("settings.json")),
        ("trusted.json", own("trusted.json")),
        ("prices.json", own("prices.json")),
        ("installed.json", own("installed.json")),
        ("ledger.jsonl", own(&format!("gain/{day}.jsonl"))),
        ("session.json", own("gain/state/sessions/3ca2c49553a457d7.json")),
        ("filters.json", user.project.join(".bash-diet/filters.json")),
        ("codex.toml", user.home.join(".codex/config.toml")),
    ] {
        let stored = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/0.1.0").join(name));
        user.write(place, stored.unwrap().replace("@ROOT@", root.trim_matches('"')).replace("@DAY@", &day));
    }
    user
}

#[test]
fn settings_apply() {
    let user = upgraded_user();
    let long = support::long_output();
    assert_eq!(text(&user.filter("git log -p", 0, &long)), long);
    assert_eq!(text(&user.filter("make all", 0, &long)), long);
    assert!(user.filter("./check", 0, &long[..20_000]).len() < 8_000);
    let listing = "API_TOKEN=a8Kq2LmZ7xWv41Tn\nLANG=C\nUSER=me\n";
    assert_eq!(text(&user.filter("env", 0, listing)), listing);
}

#[test]
fn a_trusted_rule_applies() {
    let result = text(&upgraded_user().filter("deploy", 0, "Uploading one more file\n".repeat(100) + "done\n"));
    assert!(result.starts_with("done\n"), "{result}");
}

#[test]
fn the_ledger_adds_up() {
    let user = upgraded_user();
    let names = ["results", "chars_raw", "chars_saved", "return_trips", "chars_read_back", "skipped_lines"];
    assert_eq!(fields(&user.json(&["gain"]), &names), json!([1, 108_893, 25_981, 1, 11, 0]));
    assert!(text(&user.diet(&["statusline", "--session", "session"]).stdout).contains("20k characters saved"));
}

#[test]
fn own_prices_apply() {
    let spend = |user: User| {
        let mut transcript = Transcript::new(&user.project, "session");
        transcript.say();
        transcript.save(&user);
        user.json(&["cost"])["estimated_spend"]["usd"].as_f64().unwrap()
    };
    assert!((spend(upgraded_user()) / spend(User::new()) - 2.0).abs() < 1e-9);
}

#[test]
fn the_install_record_restores_what_the_user_had_before_or_after_an_upgrade() {
    for steps in [&["uninstall"][..], &["install", "uninstall"]] {
        let user = upgraded_user();
        steps.iter().for_each(|step| assert!(user.diet(&[step, "codex"]).status.success()));
        let theirs = "model = \"m\"\n\n[shell_environment_policy.set]\nBASH_ENV = \"/etc/team.sh\" # ours\n";
        assert_eq!(fs::read_to_string(user.home.join(".codex/config.toml")).unwrap(), theirs);
    }
}
