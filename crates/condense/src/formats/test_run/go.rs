//! What `go test` has in common with and without `-json`.

use rustc_hash::FxHashSet;

use super::FEW_PASSES;
use crate::page::Page;

/// `TestCart` for its subtest `TestCart/empty`.
pub fn top_test(name: &str) -> &str {
    name.split('/').next().unwrap_or(name)
}

/// Of the lines that say that a test passed, those that stay: all if they are few, else one for each test however
/// often `-count` ran it, else one for each test that is no subtest.
pub fn named_passes<'a>(page: &Page, passes: impl Iterator<Item = (usize, &'a str)>) -> FxHashSet<usize> {
    let is_asked = page.command.is_verbose()
        || page.command.programs().any(|it| it.has_option(&["-run", "--run", "-json", "--json"]));
    let mut passes: Vec<(usize, &str)> = passes.filter(|_| is_asked).collect();
    if passes.len() > FEW_PASSES {
        let mut seen = FxHashSet::default();
        passes.retain(|(_, name)| seen.insert(*name));
    }
    if passes.len() > FEW_PASSES {
        passes.retain(|(_, name)| top_test(name) == *name);
    }
    let are_few = passes.len() <= FEW_PASSES;
    passes.into_iter().filter(|_| are_few).map(|(index, _)| index).collect()
}
