//! The answer of `check`.

use super::answers;
use crate::finding::Severity;

answers! {
    pub struct Report {
        pub version: u32,
        pub findings: Vec<Finding>,
        pub unchecked: Vec<Unchecked>,
        pub summary: Summary,
    }

    pub struct Finding {
        pub rule: String,
        pub severity: Severity,
        pub message: String,
        pub help: String,
        /// The same for as long as the rule, the object and the element are.
        pub fingerprint: String,
        pub fixes: Vec<Fix>,
        /// The field at fault first.
        pub locations: Vec<Location>,
    }

    /// Lines and columns count from 1, columns in Unicode scalar values. The end is exclusive.
    #[derive(Default)]
    pub struct Location {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
        /// Null where there is no object, as in a file that does not parse.
        pub kind: Option<String>,
        pub namespace: Option<String>,
        pub name: Option<String>,
        /// For an omitted field, where it would be written.
        pub path: Option<String>,
        pub label: String,
    }

    pub struct Fix {
        pub title: String,
        /// Whether it changes a value that may be live: one that the user wrote, or a default range that works.
        pub overwrites: bool,
        pub edits: Vec<TextEdit>,
    }

    /// Replaces a stretch of a file, counted as in `Location`.
    #[derive(serde::Deserialize)]
    pub struct TextEdit {
        pub file: String,
        pub line: u32,
        pub column: u32,
        pub end_line: u32,
        pub end_column: u32,
        pub text: String,
    }

    pub struct Unchecked {
        pub id: String,
        pub reason: String,
        pub help: String,
        pub locations: Vec<Location>,
    }

    #[derive(Copy, Default)]
    pub struct Summary {
        pub clusters: u32,
        /// Those of `clusters` that have an unchecked entry.
        pub partly_checked: u32,
        /// Objects of a kind that netfit checks.
        pub objects: u32,
        pub errors: u32,
        pub warnings: u32,
    }
}
