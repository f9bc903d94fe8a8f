//! The status entry and the pane, as the binary gives them to the mod.

mod support;

use serde_json::Value;
use support::{LONG, User, text};

const PASSING: &str = "echo 'running 150 tests'; for i in {1..150}; do echo \"test parser::case_$i ... ok\"; done";

fn view(user: &User) -> Value {
    serde_json::from_slice(&user.diet(&["mod", "view", "session"]).stdout).unwrap()
}

fn look_at_the_log(user: &User) {
    user.call("bash", &format!("{} show --lines 1-2", support::quote(support::BINARY)));
}

#[test]
fn the_entry_says_nothing_before_a_saving_or_after_one_look_at_a_log() {
    let user = User::in_session();
    assert_eq!(view(&user)["status"], Value::Null);
    user.call("bash", PASSING);
    assert!(view(&user)["status"].as_str().unwrap().ends_with("k characters saved"));
    look_at_the_log(&user);
    assert_eq!(view(&user)["status"], Value::Null);
    look_at_the_log(&user);
    assert!(view(&user)["status"].as_str().unwrap().ends_with("characters added, after 2 return trips"));
}

#[test]
fn the_entry_leads_with_rescued_failures_and_can_be_hidden() {
    let user = User::in_session();
    user.call("bash", &format!("{LONG}; false"));
    let entry = view(&user)["status"].as_str().unwrap().to_owned();
    assert!(entry.starts_with("1 failure rescued, "), "{entry}");
    user.report(&["statusline", "OFF"]);
    assert_eq!(view(&user)["status"], Value::Null);
    assert_eq!(text(&user.diet(&["statusline"]).stdout), format!("bash-diet: {entry}\n"));
    user.report(&["statusline", "on"]);
    assert_eq!(view(&user)["status"], entry);
}

#[test]
fn the_panes_figures_add_up_to_the_net_of_gain() {
    let user = User::in_session();
    user.call("bash", PASSING);
    look_at_the_log(&user);
    let view = view(&user);
    let [before, after, read_back, turns, net] = ["Before", "After", "Read back", "Turns", "Net"].map(|label| {
        let row = view["rows"].as_array().unwrap().iter().find(|row| row[0] == label).expect(label);
        row[1].as_str().unwrap().split_whitespace().next().unwrap().replace(',', "").parse::<i64>().unwrap()
    });
    assert!(read_back < 0 && turns == -6_000, "{view}");
    assert_eq!(before + after + read_back + turns, net);
    assert_eq!(user.json(&["gain"])["chars_net"], net);
}
