//! Builds an input, runs it, and states what must come of it.

// Each test binary uses a part of this.
#![allow(dead_code)]

pub mod documents;
pub mod edits;
pub mod flow;
pub mod manifests;
pub mod objects;
pub mod pages;
#[cfg(feature = "trace-fields")]
pub mod reads;
pub mod seeded;
mod swap;

use netfit::api::{self, File, Input, Report};
use netfit::config::Config;
use netfit::finding::Severity;
#[allow(unused_imports)]
pub use swap::Swap;

pub fn file(path: &str, text: &str) -> File {
    File { path: path.into(), text: text.into() }
}

#[derive(Clone, Debug)]
pub struct Case(pub Input);

pub fn case(manifests: &str) -> Case {
    Case(Input::default()).file("cluster.yaml", manifests)
}

/// A folder of `examples/`, with its inventories.
pub fn example(name: &str) -> Case {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name);
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.file_name().unwrap().to_str().unwrap().starts_with("inventory"));
    paths.sort();
    let read = |path| std::fs::read_to_string(path).unwrap();
    paths.into_iter().fold(case(&read(folder.join("cluster.yaml"))), |case, path| case.inventory(&read(path)))
}

impl Case {
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.0.files.push(file(path, text));
        self
    }

    pub fn previous(mut self, text: &str) -> Self {
        self.0.previous.push(file("previous.yaml", text));
        self
    }

    pub fn inventory(mut self, text: &str) -> Self {
        let path = format!("inventory-{}.json", self.0.inventories.len() + 1);
        self.0.inventories.push(file(&path, text));
        self
    }

    pub fn config(mut self, toml: &str) -> Self {
        self.0.config = Config::from_toml(toml).unwrap();
        self
    }

    pub fn var(mut self, name: &str, value: &str) -> Self {
        self.0.variables.insert(name.into(), value.into());
        self
    }

    pub fn report(&self) -> Report {
        api::check(&self.0).unwrap()
    }

    /// `SEVERITY RULE PATH` for each finding, with the path of its first location.
    pub fn findings(&self) -> Vec<String> {
        let line = |finding: api::Finding| {
            let severity = if finding.severity == Severity::Error { "error" } else { "warning" };
            format!("{severity} {} {}", finding.rule, finding.locations[0].path.as_deref().unwrap_or("-"))
        };
        self.report().findings.into_iter().map(line).collect()
    }

    /// Asserts exactly these [`Self::findings`], in any order.
    #[track_caller]
    pub fn gives(&self, expected: &[&str]) -> &Self {
        let (mut found, mut expected) = (self.findings(), expected.to_vec());
        found.sort();
        expected.sort_unstable();
        assert_eq!(found, expected, "{:#?}", self.messages());
        self
    }

    /// Asserts that something was checked, that nothing was found, and that nothing was left unchecked.
    #[track_caller]
    pub fn is_clean(&self) -> &Self {
        self.only_leaves_unchecked(&[])
    }

    /// The same, but for unchecked entries with these ids.
    #[track_caller]
    pub fn only_leaves_unchecked(&self, expected: &[&str]) -> &Self {
        if expected.is_empty() {
            assert!(self.report().summary.objects > 0, "no object was checked");
        }
        self.gives(&[]).leaves_unchecked(expected)
    }

    /// Asserts exactly these distinct ids of unchecked entries, in any order.
    #[track_caller]
    pub fn leaves_unchecked(&self, expected: &[&str]) -> &Self {
        let entries = self.report().unchecked;
        let ids: std::collections::BTreeSet<&str> = entries.iter().map(|entry| entry.id.as_str()).collect();
        assert_eq!(ids, expected.iter().copied().collect(), "{entries:#?}");
        self
    }

    /// Asserts that some finding's message or help holds this text.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        let messages = self.messages();
        assert!(messages.iter().any(|message| message.contains(text)), "no `{text}` in {messages:#?}");
        self
    }

    fn messages(&self) -> Vec<String> {
        self.report()
            .findings
            .iter()
            .map(|finding| format!("{}. {}", finding.message, finding.help))
            .collect()
    }

    /// The input after every fix, those that overwrite included.
    pub fn fixed(&self) -> Case {
        let mut input = self.0.clone();
        for changed in api::fix(&self.0, true).unwrap().files {
            input.files.iter_mut().find(|file| file.path == changed.path).unwrap().text = changed.text;
        }
        Case(input)
    }

    pub fn text(&self) -> &str {
        &self.0.files[0].text
    }

    /// `ROLE NAME CIDR ORIGIN` for each range that `show` lists.
    pub fn ranges(&self) -> Vec<String> {
        let line = |range: api::RangeLayout| {
            let (role, origin) = (word(range.role), word(range.origin));
            format!("{role} {} {} {origin}", range.name, range.cidr.as_deref().unwrap_or("?"))
        };
        api::show(&self.0)
            .unwrap()
            .clusters
            .into_iter()
            .flat_map(|cluster| cluster.ranges)
            .map(line)
            .collect()
    }

    /// `TYPE NAME ACTION ON-DELETE READY` for each resource that `plan` lists.
    pub fn plan(&self) -> Vec<String> {
        let line = |resource: api::PlannedResource| {
            let ready = resource.ready.map_or("?", |ready| if ready { "ready" } else { "pending" });
            let (action, on_delete) = (word(resource.action), word(resource.on_delete));
            format!("{} {} {action} {on_delete} {ready}", resource.kind, resource.name)
        };
        api::plan(&self.0)
            .unwrap()
            .clusters
            .into_iter()
            .flat_map(|cluster| cluster.resources)
            .map(line)
            .collect()
    }
}

fn word(variant: impl std::fmt::Debug) -> String {
    format!("{variant:?}").to_lowercase()
}
