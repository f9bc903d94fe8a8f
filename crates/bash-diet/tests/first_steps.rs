//! What a new user is told by `status`, `install`, `doctor` and the help.

mod support;

use support::transcript::Transcript;
use support::{BINARY, User, text};

fn said(user: &User, args: &[&str]) -> String {
    text(&user.diet(args).stdout)
}

#[test]
fn status_says_on_only_while_it_is_installed() {
    let user = User::new();
    for (step, headline) in [("on", "not installed"), ("install", "on."), ("uninstall", "not installed")] {
        said(&user, &[step]);
        assert!(said(&user, &[]).starts_with(&format!("bash-diet is {headline}")), "after {step}");
    }
}

#[test]
fn install_gives_a_line_for_path_that_works_also_under_npx() {
    let user = User::new();
    let passing = user.root.join("npx/node_modules/.bin");
    user.write(passing.join("bash-diet"), "");
    let path = format!("{}:/usr/bin:/bin", passing.display());
    let advice = text(&user.command(BINARY).arg("install").env("PATH", path).output().unwrap().stdout);
    let line = advice.lines().find(|line| line.contains("export PATH=")).unwrap_or_else(|| panic!("{advice}"));
    let version = user.command("bash").args(["-c", &format!("{line}; bash-diet --version")]).output().unwrap();
    assert!(text(&version.stdout).starts_with("bash-diet "), "{version:?}");
}

#[test]
fn exclude_says_what_it_understood_and_how_to_add_two() {
    let user = User::new();
    let answer = said(&user, &["exclude", "pytest", "vitest"]);
    assert!(answer.contains("start with `pytest vitest`") && answer.contains("one command"), "{answer}");
    for line in answer.lines().filter_map(|line| line.strip_prefix("  bash-diet ")) {
        said(&user, &line.split(' ').collect::<Vec<_>>());
    }
    assert_eq!(said(&user, &["excludes"]), "pytest\nvitest\n");
}

#[test]
fn every_help_page_has_an_example() {
    let user = User::new();
    let help = said(&user, &["--help"]);
    let listed = help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.len() > 20 && help.contains("Example"), "{help}");
    for name in names.into_iter().filter(|name| *name != "help") {
        let page = said(&user, &[name, "--help"]);
        let examples = page.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("bash-diet {name}")), "{page}");
    }
}

#[test]
fn the_sample_rule_works_as_it_is_shown() {
    let user = User::new();
    let listing = said(&user, &["filters"]);
    let sample = listing.split_once("A sample rule").unwrap().1.split_once('\n').unwrap().1.split("\n\n").next();
    user.write(user.data().join("filters.json"), sample.unwrap());
    let result = text(&user.filter("./deploy.sh", 0, "Uploading a file\n".repeat(50) + "done\n"));
    assert!(result.starts_with("done\n"), "{result}");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn install_and_doctor_name_rosetta() {
    let user = User::new();
    user.write("bin/sysctl", "#!/bin/sh\necho 1\n");
    std::fs::set_permissions(user.root.join("bin/sysctl"), std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .unwrap();
    for action in ["install", "doctor"] {
        let path = format!("{}:/usr/bin:/bin", user.root.join("bin").display());
        let report = text(&user.command(BINARY).arg(action).env("PATH", path).output().unwrap().stdout);
        assert!(report.contains("Rosetta") && report.contains("arm64 build"), "{report}");
    }
}

#[test]
fn doctor_names_a_policy_that_blocks_the_plugin() {
    let user = User::new();
    user.diet(&["install"]);
    let passes = |policy: &str| {
        user.write("home/.claude/remote-settings.json", policy);
        let report = user.diet(&["doctor"]);
        assert_eq!(report.status.success(), !text(&report.stdout).contains("skills-dir"));
        report.status.success()
    };
    assert!(!passes(r#"{ "strictKnownMarketplaces": [] }"#));
    assert!(passes(r#"{ "strictKnownMarketplaces": [{ "source": "skills-dir" }] }"#));
    assert!(!passes(r#"{ "blockedMarketplaces": [{ "source": "skills-dir" }] }"#));
}

#[test]
fn doctor_counts_only_sessions_since_install_in_which_the_hook_never_ran() {
    let user = User::new();
    let converse = |session: &str, hours: i64| {
        let mut transcript = Transcript::new(&user.project, session);
        transcript.time = jiff::Timestamp::now() + jiff::SignedDuration::from_hours(hours);
        transcript.say();
        transcript.save(&user);
    };
    user.diet(&["install"]);
    converse("resumed", -1);
    assert!(!said(&user, &["doctor"]).contains("our hook"));
    converse("new", 1);
    assert!(said(&user, &["doctor"]).contains("our hook never ran in 1 of"));
}
