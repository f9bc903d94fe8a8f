//! One frame of a stack trace, in JavaScript, Python, Ruby, PHP, Rust, the JVM's or .NET's form, and whose it is.

use super::excerpt::is_caret;
use super::is_library_path;
use crate::page::Page;
use crate::text::scan::{contains_any, fits, fits_any, indent, starts_with_any};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The user's code, or code that we cannot place.
    Own,
    Library,
    /// A language's runtime or a test framework, which is never where the fault lies.
    Harness,
}

/// Whose code a frame is in.
#[derive(Clone, Copy, Debug)]
pub struct Site<'a> {
    pub origin: Origin,
    /// Empty where the frame names none.
    pub package: &'a str,
}

impl Site<'_> {
    pub(super) const HARNESS: Self = Self { origin: Origin::Harness, package: "" };
}

pub(super) struct Frame<'a> {
    pub lines: usize,
    pub site: Site<'a>,
    /// Whether the trace that it is part of starts with the outermost call.
    pub is_top_down: bool,
}

/// What runners put ahead of each line of a trace.
const MARGINS: &[&str] = &["# ", "│ ", "[info] ", "[error] "];
const HARNESS_PATHS: &[&str] = &[
    "<frozen ",
    "<internal:",
    "/rustc/",
    "/rustlib/",
    "/unittest/case.py",
    "/unittest/loader.py",
    "node_modules/jest",
    "node_modules/@jest/",
    "node_modules/expect/",
    "node_modules/vitest/",
    "node_modules/@vitest/",
    "node_modules/tinypool/",
    "node_modules/mocha/",
    "node_modules/chai/",
    "node_modules/tape/",
    "node_modules/playwright",
    "/__cypress/",
    "/gems/rspec-",
    "/gems/minitest-",
    "/gems/bundler-",
    "/gems/rake-",
    "/bin/rspec:",
    "/bin/bundle:",
    "vendor/phpunit/",
    "vendor/pestphp/",
    "/php/PHPUnit/",
];
/// A project can be named after the framework that it extends, so these spell out the framework's own packages.
const HARNESS_PACKAGES: &[&str] = &[
    "java.",
    "jdk.",
    "sun.",
    "scala.",
    "kotlin.",
    "sbt.",
    "junit.framework.",
    "org.junit.Assert",
    "org.junit.internal.",
    "org.junit.jupiter.",
    "org.junit.platform.",
    "org.junit.rules.",
    "org.junit.runner",
    "org.junit.vintage.",
    "org.opentest4j.",
    "org.testng.",
    "org.hamcrest.",
    "org.scalatest.",
    "munit.",
    "org.gradle.api.internal.",
    "org.gradle.internal.",
    "org.gradle.process.",
    "worker.org.gradle.",
    "org.apache.maven.surefire.",
    "System.",
    "Xunit.",
    "NUnit.",
    "InvokeStub_",
];
const LIBRARY_PACKAGES: &[&str] = &[
    "javax.",
    "com.sun.",
    "org.apache.maven.",
    "org.codehaus.plexus.",
    "jakarta.",
    "kotlinx.",
    "org.springframework.",
    "org.hibernate.",
    "org.mockito.",
    "org.assertj.",
    "org.apache.catalina.",
    "org.apache.coyote.",
    "org.apache.tomcat.",
    "org.eclipse.jetty.",
    "com.fasterxml.",
    "com.zaxxer.",
    "io.netty.",
    "net.bytebuddy.",
    "reactor.",
    "Microsoft.",
    "FluentAssertions.",
    "Moq.",
    "Castle.",
];
const PACKAGE_FOLDERS: &[&str] = &["node_modules/", "-packages/", "/gems/", "vendor/"];
const RUST_RUNTIME: &[&str] =
    &["std::", "core::", "alloc::", "test::", "__", "rust_begin_unwind", "<unknown>", "start_thread", "clone"];

/// The frame that starts at `index`. Only `in_report` is a place with no `at` before it taken for one.
pub(super) fn at<'a>(page: &Page<'a>, index: usize, in_report: bool) -> Option<Frame<'a>> {
    let line = page.line(index);
    let text = line.trim_ascii();
    if text.starts_with("File \"") && fits(text, "File \"*\", line #, in *") {
        let source = (index + 1..page.len()).take_while(|at| indent(page.line(*at)) >= indent(line) + 2).count();
        return Some(Frame { lines: 1 + source, site: path_site(text, page.cwd), is_top_down: true });
    }
    if indent(line) > 0 && fits(text, "#: *") {
        return rust(page, index);
    }
    Some(Frame { lines: 1, site: site(line, page.cwd, in_report)?, is_top_down: false })
}

/// `  4: symbol`, then `at path:line` where that is known.
fn rust<'a>(page: &Page<'a>, index: usize) -> Option<Frame<'a>> {
    let (_, symbol) = page.line(index).split_once(": ")?;
    let place = page.line(index + 1).trim_ascii().strip_prefix("at ").filter(|place| fits(place, "*:#"));
    let site = match place {
        Some(place) => path_site(place, page.cwd),
        None if starts_with_any(symbol, RUST_RUNTIME) && !symbol.contains(' ') => Site::HARNESS,
        None => return None,
    };
    Some(Frame { lines: 1 + usize::from(place.is_some()), site, is_top_down: false })
}

/// Whose code a frame of one line is in, if it is one.
pub fn site<'a>(line: &'a str, cwd: Option<&str>, in_report: bool) -> Option<Site<'a>> {
    let text = line.trim_ascii();
    let text = MARGINS.iter().find_map(|margin| text.strip_prefix(margin)).unwrap_or(text).trim_ascii_start();
    // Node prints an error's properties after its last frame.
    let text = text.strip_suffix(" {").unwrap_or(text);
    let call = text.strip_prefix("at ").or_else(|| text.strip_prefix("❯ "));
    if call.is_none() && !in_report && !text.starts_with("from ") && !text.starts_with('#') {
        return None;
    }
    let text = call.unwrap_or(text);
    if fits_any(
        text,
        &["* (<anonymous>)", "* (native)", "* (native:#:#)", "async Promise.* (index #)", "new Promise (*)"],
    ) {
        return Some(Site::HARNESS);
    }
    let is_place = fits_any(text, &["*:#", "*:#)"]) && (call.is_some() || is_bare_place(text));
    match call.and_then(managed_site) {
        None if is_place || fits_any(text, &["*:#:in `*'", "*:#:in '*'", r"\## *.php(#): *"]) => {
            Some(path_site(text, cwd))
        }
        managed => managed,
    }
}

/// `src/a.js:1:2`, `call (src/a.js:1:2)` or `3   src/a.php:1`, as opposed to a sentence that ends in a place.
fn is_bare_place(text: &str) -> bool {
    let (lead, place) = text.rsplit_once(' ').unwrap_or(("", text));
    let is_call = place.starts_with('(') && lead.split(' ').count() <= 3 && !lead.contains(':');
    let is_file =
        !place.contains("://") && fits(place, "*/*.*:#*") || place.trim_start_matches('(').starts_with("node:");
    is_file && !text.starts_with(['+', '-', '"', '\'']) && (lead.is_empty() || is_call || fits(lead.trim_end(), "#"))
}

/// `com.example.Cart.total(Cart.java:9)` on the JVM, `Shop.Cart.Total() in /src/Cart.cs:line 9` on .NET.
fn managed_site(call: &str) -> Option<Site<'_>> {
    let (method, _) = call.split_once('(').filter(|(method, _)| method.contains('.') && !method.contains(' '))?;
    // A module or class loader comes first: `java.base/`, `app//`.
    let (_, unqualified) = method.rsplit_once('/').unwrap_or(("", method));
    let package = unqualified.rsplitn(3, '.').last()?;
    let has_source = call.contains(":line ");
    Some(if !has_source && starts_with_any(unqualified, HARNESS_PACKAGES) {
        Site { origin: Origin::Harness, package }
    } else if !has_source && starts_with_any(unqualified, LIBRARY_PACKAGES) {
        Site { origin: Origin::Library, package }
    } else {
        Site { origin: Origin::Own, package }
    })
}

/// Only the part below the working folder counts: the project may itself lie among libraries.
pub(super) fn path_site<'a>(text: &'a str, cwd: Option<&str>) -> Site<'a> {
    let below = cwd.filter(|cwd| cwd.len() > 1).and_then(|cwd| text.split_once(cwd)).map(|(_, below)| below);
    let path = below.filter(|below| below.starts_with('/'));
    let path = path.unwrap_or(text);
    let is_at_word = |mark: &str| path.match_indices(mark).any(|(at, _)| at == 0 || path[..at].ends_with(['(', ' ']));
    let origin = if contains_any(path, HARNESS_PATHS) || ["node:", "ext:"].into_iter().any(is_at_word) {
        Origin::Harness
    } else if is_library_path(path, cwd) || is_at_word("vendor/") {
        Origin::Library
    } else {
        Origin::Own
    };
    Site { origin, package: package_of(path) }
}

/// The package that an installer put this path in, or else its folder.
pub fn package_of(path: &str) -> &str {
    let installed = PACKAGE_FOLDERS.iter().find_map(|folder| path.rsplit_once(folder));
    let Some((above, inside)) = installed else {
        return path.rsplit_once('/').map_or(path, |(folder, _)| folder.rsplit([' ', '(']).next().unwrap_or(folder));
    };
    // npm's scopes and Composer's vendors stand above the package.
    let depth = usize::from(inside.starts_with('@') || path[above.len()..].starts_with("vendor/"));
    &inside[..inside.match_indices(['/', '"', ':']).nth(depth).map_or(inside.len(), |(end, _)| end)]
}

impl Frame<'_> {
    /// The lines that say something: all but Python's underlining.
    pub fn is_said(&self, line: &str) -> bool {
        !(self.is_top_down && is_caret(line))
    }
}
