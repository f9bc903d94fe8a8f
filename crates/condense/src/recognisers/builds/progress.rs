//! Build tools and linters that need no more than a list of their progress lines.

use crate::formats::chatter::{self, Chatter};
use crate::formats::diagnostic::Place;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{consists_of, fits, fits_any};

pub const CARGO: Recogniser = Recogniser {
    name: "cargo",
    reads: "cargo build, check, clippy, doc, run and install",
    cues: &["   Compiling ", "    Checking ", " Documenting ", "  Downloaded ", "    Finished ", "rustc --explain"],
    programs: &[],
    read: |page| CARGO_CHATTER.read(page),
};

const CARGO_CHATTER: Chatter = Chatter {
    noise: &[
        "  Downloaded * v#*",
        "  Downloaded # crate*",
        "       Fresh * v#*",
        "Some errors have detailed explanations: *",
        "For more information about * error, try `rustc --explain *",
        "warning: build failed, waiting for other jobs to finish...",
    ],
    steps: &[
        "   Compiling * v#*",
        "    Checking * v#*",
        " Documenting * v#*",
        " Downloading crates ...",
        "    Updating * index",
        "    Blocking waiting for file lock*",
    ],
    verdicts: &["    Finished *", "error: could not compile *", "     Locking # package*"],
    ..Chatter::NONE
};

pub const DOTNET: Recogniser = Recogniser {
    name: "dotnet",
    reads: "dotnet build, publish, pack and restore",
    cues: &["  Determining projects to restore", " Warning(s)\n"],
    programs: &[],
    read: |page| {
        // MSBuild lists every diagnostic again after these, and both lists must be one run.
        page.keep_all(
            page.find(|line| fits_any(line, &["Build FAILED.", "Build succeeded.", "  * -> *"])),
            Rank::Detail,
        );
        DOTNET_CHATTER.read(page);
    },
};

const DOTNET_CHATTER: Chatter = Chatter {
    noise: &["MSBuild version #* for .NET*", "Copyright (C) Microsoft Corporation. All rights reserved."],
    steps: &["  Determining projects to restore...", "  Restored *proj (in *)."],
    verdicts: &["    # Warning(s)", "    # Error(s)", "  All projects are up-to-date for restore."],
    ..Chatter::NONE
};

pub const SWIFT: Recogniser = Recogniser {
    name: "swift",
    reads: "swift build",
    cues: &["\nBuilding for debugging", "\nBuilding for production", "\nBuild complete!", "] Emitting module "],
    programs: &[],
    read: |page| SWIFT_CHATTER.read(page),
};

const SWIFT_CHATTER: Chatter = Chatter {
    steps: &[
        "Fetching http*",
        "Fetched http* (#s)",
        "Computing version for *",
        "Computed http* (#s)",
        "Creating working copy for *",
        "Building for *...",
        "[#/#] Compiling *",
        "[#/#] Emitting module *",
        "[#/#] Write *",
        "[#/#] Linking *",
        "[#/#] Applying *",
    ],
    verdicts: &["Build complete!*"],
    ..Chatter::NONE
};

pub const LINTERS: Recogniser = Recogniser {
    name: "linter-progress",
    reads: "rubocop, pylint, black, prettier and php -l",
    cues: &["\nInspecting ", "* Module ", "reformat", "ms (unchanged)", "No syntax errors"],
    programs: &[],
    read: read_linters,
};

const LINTER_CHATTER: Chatter = Chatter {
    noise: &["Offenses:", "Checking formatting..."],
    lists: &["would reformat ", "Would reformat: ", "reformatted "],
    ..Chatter::NONE
};

fn read_linters(page: &Page) {
    let mut clean_files = Vec::new();
    for (index, line) in page.open() {
        if fits_any(line, &["*.* #ms (unchanged)", "No syntax errors detected in *"]) {
            clean_files.push(index);
        } else if line.starts_with("************* Module ") && Place::split(page.line(index + 1)).is_some() {
            // Under a template with no path, this heading alone says where a finding is.
            page.noise(index);
        } else if fits(line, "Inspecting # file*") && consists_of(page.line(index + 1), ".CWEFRI") {
            page.noise_all(index..index + 2);
        }
    }
    chatter::leave_out_earlier(page, &clean_files, "similar line");
    LINTER_CHATTER.read(page);
}

pub const PRISMA: Recogniser = Recogniser {
    name: "prisma",
    reads: "prisma generate and migrate",
    cues: &["Prisma schema loaded from ", "Generated Prisma Client"],
    programs: &[],
    read: |page| {
        chatter::drop_update_notices(page);
        PRISMA_CHATTER.read(page);
    },
};

const PRISMA_CHATTER: Chatter = Chatter {
    noise: &["Start by importing your Prisma Client*", "Tip: * https://*", "Help us improve the Prisma ORM*"],
    ..Chatter::NONE
};
