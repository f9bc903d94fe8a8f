//! Terraform, OpenTofu and Pulumi. Every change of a plan stays.

use std::ops::Range;

use crate::formats::chatter::{self, Chatter};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, indent, is_blank};

pub const TERRAFORM: Recogniser = Recogniser {
    name: "terraform",
    reads: "terraform and tofu: init, plan and apply",
    cues: &[
        ": Refreshing state...",
        " will perform the following actions:",
        " to destroy.\n",
        ": Creation complete after ",
        ": Modifications complete after ",
        ": Destruction complete after ",
        " has been successfully initialized!",
        "\n╷\n│ ",
    ],
    programs: &[],
    read: read_terraform,
};

const CHATTER: Chatter = Chatter {
    noise: &["*: Refreshing state... [id=*]", "*data.*: Read complete after *", "──────────*"],
    steps: &[
        "Initializing *...",
        "- Finding * versions matching *",
        "- Finding latest version of *",
        "- Installing *...",
    ],
    verdicts: &["- Installed *", "Plan: # to *", "Apply complete!*", "Destroy complete!*", "*fully initialized!"],
    ..Chatter::NONE
};
const BOILERPLATE: &[&[&str]] = &[
    &[
        "* used the selected providers to generate the following execution*",
        "*indicated with the following symbols:",
        "  + create",
        "  ~ update in-place*",
        "  - destroy",
        " <= read (data resources)",
        "-/+ destroy and then create replacement",
        "+/- create replacement and then destroy",
    ],
    &["Note: You didn't use the -out option to save this plan*", "guarantee to take exactly these actions*"],
    &["You may now begin working with *", "any changes that are required for your infrastructure*", "should now work."],
    &[
        "If you ever set or change modules or backend *",
        "rerun this command to reinitialize *",
        "commands will detect it *",
    ],
];
const UNDER_WAY: &[&str] = &["Creating...", "Modifying...*", "Destroying...*", "Reading...*", "Still *ing... [*"];
const COMPUTED: &str = "(known after apply)";

fn read_terraform(page: &Page) {
    for (index, line) in page.open() {
        if fits_any(line, &[r"  \# * will be *", r"  \# * must be *", r"  \# * has *", r"  \# * is tainted*"]) {
            page.keep(index, Rank::Name);
            read_resource(page, index + 1..page.end_of(index + 1, |line| line != "    }" && is_in_resource(line)));
        } else if line == "╷" {
            read_box(page, index);
        }
    }
    chatter::keep_last_states(page, |line| {
        let (resource, state) = line.rsplit_once(": ")?;
        let is_under_way = fits_any(state, UNDER_WAY);
        (is_under_way || fits(state, "* complete after *")).then_some((resource, is_under_way))
    });
    chatter::drop_paragraphs(page, BOILERPLATE);
    CHATTER.read(page);
}

/// An error or warning, with a rule down its left side.
fn read_box(page: &Page, start: usize) {
    let end = page.end_of(start + 1, |line| line.starts_with('│'));
    for (index, line) in page.open_in(start..end + usize::from(page.line(end) == "╵")) {
        match line.trim_start_matches(['╷', '│', '╵']).trim_end() {
            "" => page.merge(index),
            title if index == start + 1 => page.rewrite(index, title.trim_start(), Rank::Name),
            text => page.rewrite(index, text, Rank::Cause),
        }
    }
}

fn is_in_resource(line: &str) -> bool {
    let is_opening = line.ends_with('{') && (line.contains(" resource \"") || line.contains(" data \""));
    indent(line) >= 4 || is_blank(line) || is_opening || line.starts_with("  # (")
}

/// Takes out padding, and lists on one line the new attributes whose values are not yet known.
fn read_resource(page: &Page, lines: Range<usize>) {
    let mut computed = Vec::new();
    let mut heredoc_end = None;
    for (index, line) in page.open_in(lines.clone()) {
        if let Some(end) = heredoc_end {
            page.keep(index, Rank::Content);
            heredoc_end = Some(end).filter(|end| !line.trim_start().starts_with(end));
            continue;
        }
        heredoc_end = line.rsplit_once(" <<-").map(|(_, end)| end.split(' ').next().unwrap_or(end));
        let margin = " ".repeat(indent(line) / 2);
        match line.trim().split_once(" = ") {
            Some((name, COMPUTED)) if line.starts_with("      + ") => {
                computed.push(name[1..].trim());
                page.merge(index);
            }
            Some((name, value)) => page.rewrite(index, format!("{margin}{} = {value}", name.trim_end()), Rank::Cause),
            None if is_blank(line) => page.merge(index),
            None => page.rewrite(index, format!("{margin}{}", line.trim()), Rank::Cause),
        }
    }
    if !computed.is_empty() {
        page.insert(lines.end, format!("   + {} = {COMPUTED}", computed.join(", ")), Rank::Detail);
    }
    if page.line(lines.end) == "    }" {
        page.rewrite(lines.end, "  }", Rank::Cause);
    }
}

pub const PULUMI: Recogniser = Recogniser {
    name: "pulumi",
    reads: "pulumi preview, up and destroy",
    cues: &[" pulumi:pulumi:Stack "],
    programs: &[],
    read: |page| {
        chatter::keep_last_states(page, pulumi_state);
        Chatter { noise: &["@ *..."], ..Chatter::NONE }.read(page);
    },
};

/// Reads ` +  aws:sqs:Queue mail creating (0s)`. The sign is part of the subject: a replacement has two.
fn pulumi_state(line: &str) -> Option<(&str, bool)> {
    let (kind, rest) = line.get(4..)?.split_once(' ').filter(|(kind, _)| kind.contains(':'))?;
    let (name, state) = rest.split_once(' ')?;
    Some((&line[..5 + kind.len() + name.len()], fits_any(state.trim_end(), &["*ing (#s)", "running"])))
}
