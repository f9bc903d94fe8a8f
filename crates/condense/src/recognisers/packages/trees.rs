//! Dependency trees. Indentation says all that their drawing does.

use crate::command::Program;
use crate::formats::chatter;
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;

pub const DEPENDENCY_TREES: Recogniser = Recogniser {
    name: "dependency-tree",
    reads: "the trees of npm ls, pnpm ls and why, yarn list, bun pm ls, cargo tree, uv tree and poetry show",
    cues: &[],
    programs: MANAGERS,
    read,
};

const MANAGERS: &[&str] = &["npm", "pnpm", "yarn", "bun", "cargo", "uv", "poetry"];
const LISTINGS: &[&str] = &["ls", "list", "why", "pm", "tree", "show"];
/// Up to this many mentions of a package that is listed elsewhere all stay.
const FEW_DEDUPED: usize = 10;

fn read(page: &Page) {
    let listings = || page.command.named(MANAGERS).filter(|program| LISTINGS.contains(&program.subcommand()));
    if listings().next().is_none() {
        return;
    }
    // For `npm ls NAME`, who else needs the package is the answer.
    let lists_all = |program: &Program| program.operands(&["--depth"]).count() == 1;
    let deduped = page.find(|line| line.ends_with(" deduped"));
    if deduped.len() > FEW_DEDUPED && listings().all(lists_all) && page.may_leave_out() {
        chatter::leave_out(page, &deduped, "deduped mention");
    }

    // The columns at which the branches above this one start.
    let mut columns: Vec<usize> = Vec::new();
    for (index, line) in page.open() {
        let Some((column, name)) = branch(line) else { continue };
        columns.truncate(columns.partition_point(|above| *above < column));
        columns.push(column);
        let depth = columns.len() + usize::from(columns[0] > 0);
        page.rewrite(index, format!("{}{name}", " ".repeat(depth)), Rank::Row);
    }
}

/// The column of a line's branch, and what hangs on it.
fn branch(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches(['│', ' ']);
    let name = rest.strip_prefix(['├', '└'])?.trim_start_matches(['─', '┬']).strip_prefix(' ')?;
    Some((line[..line.len() - rest.len()].chars().count(), name))
}
