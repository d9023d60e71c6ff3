use super::{Log, Severity};
use crate::config::Config;
use crate::model::Cluster;

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    /// What its findings get unless one says otherwise.
    pub severity: Severity,
    pub check: Check,
    /// Markdown. The first paragraph is the summary.
    #[cfg(feature = "authoring")]
    pub doc: &'static str,
}

#[cfg(feature = "authoring")]
impl Rule {
    /// Its documentation, as Markdown without a title.
    pub fn page(&self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Check {
    /// Raised while manifests are read, by whoever knows the field.
    OnRead,
    Cluster(fn(&Cluster, &Log)),
    /// Sees all clusters and the configuration at once.
    Fleet(fn(&[Cluster], &Config, &Log)),
}

/// Declares a rule with its page. The tests run the page's `yaml bad` and `yaml good` blocks, together
/// with any `yaml previous`, `json inventory` and `toml config` blocks.
macro_rules! declare_rule {
    ($(#[doc = $line:literal])+ $name:ident = $id:literal, $severity:ident, $($check:tt)+) => {
        #[doc = concat!("The rule `", $id, "`.")]
        pub static $name: $crate::finding::Rule = $crate::finding::Rule {
            id: $id,
            severity: $crate::finding::Severity::$severity,
            check: $crate::finding::Check::$($check)+,
            #[cfg(feature = "authoring")]
            doc: match cfg!(all(feature = "pages-apart", target_family = "wasm")) {
                true => "",
                false => concat!($($line, "\n"),+),
            },
        };
    };
}
pub(crate) use declare_rule;
