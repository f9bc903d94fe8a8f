//! Maven's Surefire and Failsafe, and what Maven says around them.

use crate::formats::test_run::dialect::{Dialect, Role};

use crate::recognisers::Recogniser;

pub const MAVEN_TEST: Recogniser = Recogniser {
    name: "maven-test",
    reads: "mvn test, mvn verify",
    cues: &["Tests run: ", " T E S T S\n"],
    programs: &[],
    read: |page| DIALECT.read(page),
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

/// The method in `adds(com.example.CartTest)`, `com.example.CartTest.adds` or `CartTest.adds:12 expected…`.
fn method(name: &str) -> &str {
    let path = name.split([' ', ':', '(']).next().unwrap_or(name);
    path.rsplit('.').next().unwrap_or(path)
}
