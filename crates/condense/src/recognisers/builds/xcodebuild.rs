//! xcodebuild's plan and its build steps. A step is a title, then `cd` to its folder and its command lines.

use crate::formats::chatter;
use crate::formats::diagnostic::Place;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, fits_any, is_blank, starts_with_any};

pub const XCODEBUILD: Recogniser = Recogniser {
    name: "xcodebuild",
    reads: "xcodebuild's build steps",
    cues: &["' from project '", "\nComputeTargetDependencyGraph"],
    programs: &["xcodebuild"],
    read,
};

const COMMANDS: &[&str] = &["    cd ", "    /", "    builtin-", "    export ", "    write-file "];
/// Steps that show no command, and what the tools of other steps say when all is well.
const NOISE: &[&str] = &[
    "ComputePackagePrebuildTargetDependencyGraph",
    "ComputeTargetDependencyGraph",
    "CreateBuildDescription",
    "CreateBuildOperation",
    "CreateBuildRequest",
    "GatherProvisioningInputs",
    "Prepare packages",
    "Resolve Package Graph",
    "SendProjectDescription",
    "Build description path: /*",
    "Build description signature: *",
    "note: Building targets in dependency order",
    "note: Using codesigning identity override: *",
    "note: Metadata extraction skipped. No AppIntents.framework dependency found.*",
    "Ignoring --strip-bitcode because --sign was not passed",
    "/*: note: detected encoding of input file as *",
    "#-#-# * appintentsmetadataprocessor[*] Starting appintentsmetadataprocessor export",
    "#-#-# * appintentsmetadataprocessor[*] Writing Metadata.appintents",
    "#-#-# * appintentsmetadataprocessor[*] Metadata root: /*",
    "#-#-# * appintentsmetadataprocessor[*] Extracted no relevant App Intents symbols*",
    "#-#-# * appintentsnltrainingprocessor[*] Parsing options for *",
    "#-#-# * appintentsnltrainingprocessor[*] No AppShortcuts found - Skipping.",
];
const BARE_STEPS: &[&str] =
    &["ExecuteExternalTool /", "SwiftDriverJobDiscovery ", "SwiftExplicitDependencyGeneratePcm ", "PrecompileModule /"];
const PARAGRAPHS: &[&[&str]] = &[
    &["note: Target dependency graph (*)", "    Target '*' in project '*", "        ➜ * dependency on target '*"],
    &[r"/\* com.apple.actool.compilation-results \*/", "/*.car", "/*.plist", "/*.png", "/*.icns", "/*.swift", "/*.h"],
];

fn read(page: &Page) {
    page.noise_all(page.find(|line| fits_any(line, NOISE)));
    chatter::drop_paragraphs(page, PARAGRAPHS);
    let titles: Vec<usize> = page.open().map(|(index, _)| index).filter(|index| is_title(page, *index)).collect();
    for title in titles {
        let is_command = |line: &str| starts_with_any(line, COMMANDS) || line == "    ";
        let end = page.end_of(title + 1, is_command);
        page.noise_all(title + 1..end);
        match needs_title(page, end) {
            true => page.keep(title, Rank::Detail),
            false => page.noise(title),
        }
    }
    page.keep_all(page.find(|line| fits_any(line, &[r"\*\* * SUCCEEDED \*\**", r"\*\* * FAILED \*\**"])), Rank::Name);
}

fn is_title(page: &Page, index: usize) -> bool {
    let line = page.line(index);
    let is_named = fits(line, "* (in target '*' from project '*')") || line.contains(" /");
    let has_commands = line.starts_with(char::is_uppercase) && is_named && page.line(index + 1).starts_with("    cd /");
    has_commands || starts_with_any(line, BARE_STEPS)
}

/// Whether the step whose commands end at `end` printed something that names no place, or is where the run stopped.
fn needs_title(page: &Page, end: usize) -> bool {
    let line = page.line(end);
    let is_last = page.is_last && (end..page.len()).all(|index| is_blank(page.line(index)));
    is_last || page.is_open(end) && !is_blank(line) && !is_title(page, end) && Place::split(line).is_none()
}
