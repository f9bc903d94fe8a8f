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

pub(super) struct Frame {
    pub lines: usize,
    pub origin: Origin,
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
const HARNESS_PACKAGES: &[&str] = &[
    "java.",
    "jdk.",
    "sun.",
    "com.sun.",
    "scala.",
    "kotlin.",
    "sbt.",
    "junit.",
    "org.junit.",
    "org.opentest4j.",
    "org.testng.",
    "org.hamcrest.",
    "org.scalatest.",
    "munit.",
    "org.gradle.",
    "worker.org.gradle.",
    "org.apache.maven.",
    "org.codehaus.plexus.",
    "System.",
    "Xunit.",
    "NUnit.",
    "InvokeStub_",
];
const LIBRARY_PACKAGES: &[&str] = &[
    "javax.",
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
const RUST_RUNTIME: &[&str] =
    &["std::", "core::", "alloc::", "test::", "__", "rust_begin_unwind", "<unknown>", "start_thread", "clone"];

/// The frame that starts at `index`. Only `in_report` is a place with no `at` before it taken for one.
pub(super) fn at(page: &Page, index: usize, in_report: bool) -> Option<Frame> {
    let line = page.line(index);
    let text = line.trim_ascii();
    if text.starts_with("File \"") && fits(text, "File \"*\", line #, in *") {
        let source = (index + 1..page.len()).take_while(|at| indent(page.line(*at)) >= indent(line) + 2).count();
        return Some(Frame { lines: 1 + source, origin: path_origin(text, page.cwd), is_top_down: true });
    }
    if indent(line) > 0 && fits(text, "#: *") {
        return rust(page, index);
    }
    Some(Frame { lines: 1, origin: origin(line, page.cwd, in_report)?, is_top_down: false })
}

/// `  4: symbol`, then `at path:line` where that is known.
fn rust(page: &Page, index: usize) -> Option<Frame> {
    let (_, symbol) = page.line(index).split_once(": ")?;
    let place = page.line(index + 1).trim_ascii().strip_prefix("at ").filter(|place| fits(place, "*:#"));
    let origin = match place {
        Some(place) => path_origin(place, page.cwd),
        None if starts_with_any(symbol, RUST_RUNTIME) && !symbol.contains(' ') => Origin::Harness,
        None => return None,
    };
    Some(Frame { lines: 1 + usize::from(place.is_some()), origin, is_top_down: false })
}

/// Whose code a frame of one line is in, if it is one.
pub fn origin(line: &str, cwd: Option<&str>, in_report: bool) -> Option<Origin> {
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
        return Some(Origin::Harness);
    }
    let is_place = fits_any(text, &["*:#", "*:#)"]) && (call.is_some() || is_bare_place(text));
    match call.and_then(managed_origin) {
        None if is_place || fits_any(text, &["*:#:in `*'", "*:#:in '*'", "## *.php(#): *"]) => {
            Some(path_origin(text, cwd))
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
fn managed_origin(call: &str) -> Option<Origin> {
    let (method, _) = call.split_once('(').filter(|(method, _)| method.contains('.') && !method.contains(' '))?;
    // A module or class loader comes first: `java.base/`, `app//`.
    let (_, unqualified) = method.rsplit_once('/').unwrap_or(("", method));
    Some(if call.contains(":line ") {
        Origin::Own
    } else if starts_with_any(unqualified, HARNESS_PACKAGES) {
        Origin::Harness
    } else if starts_with_any(unqualified, LIBRARY_PACKAGES) {
        Origin::Library
    } else {
        Origin::Own
    })
}

/// Only the part below the working folder counts: the project may itself lie among libraries.
pub(super) fn path_origin(text: &str, cwd: Option<&str>) -> Origin {
    let below = cwd.filter(|cwd| cwd.len() > 1).and_then(|cwd| text.split_once(cwd)).map(|(_, below)| below);
    let path = below.filter(|below| below.starts_with('/'));
    let path = path.unwrap_or(text);
    let is_at_word = |mark: &str| path.match_indices(mark).any(|(at, _)| at == 0 || path[..at].ends_with(['(', ' ']));
    if contains_any(path, HARNESS_PATHS) || ["node:", "ext:"].into_iter().any(is_at_word) {
        Origin::Harness
    } else if is_library_path(path, cwd) || is_at_word("vendor/") {
        Origin::Library
    } else {
        Origin::Own
    }
}

impl Frame {
    /// The lines that say something: all but Python's underlining.
    pub fn is_said(&self, line: &str) -> bool {
        !(self.is_top_down && is_caret(line))
    }
}
