//! Shell completions and man pages.

mod support;

use std::fs;

use support::*;

#[test]
fn bash_completes_commands_and_agents_but_nothing_hidden() {
    let user = User::new();
    user.write(user.project.join("script"), text(&user.diet(&["completions", "bash"]).stdout));
    let offers = |typed: &str| {
        let line = format!(
            "source ./script; COMP_WORDS=(bash-diet {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            $(complete -p bash-diet | grep -o '_[^ ]*') bash-diet ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD-1]}}
            echo ${{COMPREPLY[*]}}"
        );
        text(&user.command("bash").args(["-c", &line]).output().unwrap().stdout)
    };
    assert_eq!(offers("doc"), "doctor\n");
    assert_eq!(offers("install cl"), "claude\n");
    assert_eq!(offers("--ver"), "--version\n");
    assert_eq!(offers("session-"), "\n");
}

#[test]
fn every_page_that_the_manual_names_is_written() {
    let user = User::new();
    assert!(user.diet(&["man", "man/man1"]).status.success());
    let folder = user.project.join("man/man1");
    let manual = fs::read_to_string(folder.join("bash-diet.1")).unwrap().replace("\\-", "-");
    let named: Vec<&str> = manual.lines().filter_map(|line| line.strip_suffix("(1)")).collect();
    assert!(named.contains(&"bash-diet-install") && !named.contains(&"bash-diet-session-start"), "{named:?}");
    for page in named {
        assert!(folder.join(format!("{page}.1")).exists(), "{page}");
    }
}
