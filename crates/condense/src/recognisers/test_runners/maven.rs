//! Maven's Surefire and Failsafe, and what Maven says around them.

use crate::formats::test_run::dialect::{Dialect, Role};
use crate::page::{Page, Rank};
use crate::recognisers::Recogniser;
use crate::text::scan::{fits, is_blank};

pub const MAVEN_TEST: Recogniser = Recogniser {
    name: "maven-test",
    reads: "mvn test, mvn verify",
    cues: &["Tests run: ", " T E S T S\n"],
    programs: &[],
    read,
};

const DIALECT: Dialect = Dialect {
    lines: &[
        (Role::Subtotal, &["*Tests run: #, *Time elapsed: *"]),
        (Role::Verdict, &["*Tests run: #, Failures: #, *"]),
        (
            Role::Heading,
            &[
                "[INFO] Running *Test*",
                "[INFO] Running *.*IT",
                "[INFO] Running *.*Spec",
                "[ERROR] Failures:",
                "[ERROR] Errors:",
            ],
        ),
        (Role::Title, &["[ERROR] {*} -- Time elapsed: * <<< *!", "[ERROR] {*} Time elapsed: * <<< *!"]),
        (Role::Failed, &["[ERROR]   {*.*:#*}", "[ERROR]   {*.* » *}"]),
        (Role::Notice, &["[INFO] BUILD *", "[ERROR] Failed to execute goal *"]),
        (
            Role::Chatter,
            &[
                "[INFO]",
                "[ERROR]",
                "[WARNING]",
                "[INFO] ---*---",
                "[INFO] Scanning for projects...",
                "[INFO]  T E S T S",
                "[INFO] Results:",
                "[INFO]   from *pom.xml",
                "[INFO] skip non existing resourceDirectory *",
                "[INFO] Using * encoding to copy *",
                "[INFO] Copying # resource*",
                "[INFO] Changes detected - *",
                "[INFO] Recompiling the module *",
                "[INFO] Nothing to compile *",
                "[INFO] Compiling # source file*",
                "[INFO] Using auto detected provider *",
                "[INFO] Surefire report directory: *",
                "[INFO] Download* from *: http*",
                "[INFO] Finished at: *",
                "[ERROR] -> [Help #]",
                "[ERROR] [Help #] http*",
                "[ERROR] To see the full stack trace *",
                "[ERROR] Re-run Maven using *",
                "[ERROR] For more information about the errors *",
                "[ERROR] Please refer to dump files *",
                "[ERROR] See dump files *",
            ],
        ),
    ],
    asides: &["... # more"],
    short_name: method,
    ..Dialect::PLAIN
};

fn read(page: &Page) {
    // In the closing list, a message's further lines have no prefix, and need the line that says whose they are.
    for index in page.find(|line| fits(line, "[ERROR]   *.*:#*")) {
        let next = page.line(index + 1);
        if !is_blank(next) && !next.starts_with('[') {
            page.keep(index, Rank::Detail);
        }
    }
    DIALECT.read(page);
}

/// The method in `adds(com.example.CartTest)`, `com.example.CartTest.adds` or `CartTest.adds:12 expected…`.
fn method(name: &str) -> &str {
    let path = name.split([' ', ':', '(']).next().unwrap_or(name);
    path.rsplit('.').next().unwrap_or(path)
}
