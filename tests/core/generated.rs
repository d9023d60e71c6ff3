//! Files that are written from the source. `UPDATE=1` rewrites them; otherwise a stale one fails.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use netfit::finding::{Gap, Rule};
use netfit::rules;
use regex_lite::Regex;

/// The project's address on GitHub: `repository` in Cargo.toml, or nothing.
const REPOSITORY: &str = env!("CARGO_PKG_REPOSITORY");
/// The published playground: `homepage` in Cargo.toml, or nothing.
const PLAYGROUND: &str = env!("CARGO_PKG_HOMEPAGE");

fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn is_updating() -> bool {
    std::env::var_os("UPDATE").is_some()
}

#[track_caller]
fn keep_current(name: &str, text: &str) {
    let path = in_repository(name);
    if is_updating() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, text).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).is_ok_and(|kept| kept == text),
        "{name} is stale: run `make generate`"
    );
}

fn severity(rule: &Rule) -> String {
    format!("{:?}", rule.severity).to_lowercase()
}

#[test]
fn rule_pages() {
    let mut sorted: Vec<&Rule> = rules::all().collect();
    sorted.sort_by_key(|rule| rule.id);
    let notice = "<!-- Written by `make generate` from the rules' source. -->";
    let mut index = format!(
        "{notice}\n\n# Rules\n\nThe severity is the usual one. A finding that is not certain is a warning whatever \
         its rule, and one that is certain may be an error.\n\n| Rule | Severity | Finds |\n|---|---|---|\n"
    );
    for rule in &sorted {
        let (id, severity) = (rule.id, severity(rule));
        writeln!(index, "| [{id}]({id}.md) | {severity} | {} |", rule.summary()).unwrap();
        let link = match PLAYGROUND {
            "" => format!("The [playground](../playground.md) opens the example at `#rule={id}`."),
            site => format!("[Open the example in the playground]({site}#rule={id})."),
        };
        keep_current(
            &format!("docs/rules/{id}.md"),
            &format!("{notice}\n\n# {id}\n\nUsual severity: {severity}. {link}\n\n{}", rule.page()),
        );
    }
    index.push_str("\n## Unchecked\n\nWhat netfit cannot know, it reports under one of these ids. They can be waived like rules.\n\n");
    index.push_str("| Id | Means | Remedy |\n|---|---|---|\n");
    for gap in Gap::ALL {
        writeln!(index, "| `{}` | {} | {} |", gap.id(), gap.summary(), gap.help().replace('|', "\\|"))
            .unwrap();
    }
    keep_current("docs/rules/README.md", &index);
    assert_eq!(
        in_repository("docs/rules").read_dir().unwrap().count(),
        sorted.len() + 1,
        "docs/rules has a page of no rule"
    );
}

/// The files that name the project's address, each with its text for `repository`.
fn addressed(repository: &str) -> Vec<(&'static str, String)> {
    let (action, hooks, registry, link) = match repository.strip_prefix("https://github.com/") {
        Some(slug) => (
            format!("{slug}@v{}", env!("CARGO_PKG_VERSION")),
            repository,
            format!("ghcr.io/{}", slug.split('/').next().unwrap().to_lowercase()),
            format!("  io.kubewarden.policy.url: {repository}\n"),
        ),
        None => ("./.github/netfit".into(), "/path/to/netfit", "registry.example.com".into(), String::new()),
    };
    let module = (r"registry://\S+/netfit-policy", format!("registry://{registry}/netfit-policy"));
    let metadata =
        (r"ociUrl: .*\n(.*policy\.url: .*\n)?", format!("ociUrl: {registry}/netfit-policy\n{link}"));
    let uses =
        [(r"uses: \S*/netfit\S*", format!("uses: {action}")), (r"repo: \S+", format!("repo: {hooks}"))];
    let rewritten = |(file, edits): (&'static str, Vec<(&str, String)>)| {
        let mut text = std::fs::read_to_string(in_repository(file)).unwrap();
        for (pattern, replacement) in edits {
            text = Regex::new(pattern).unwrap().replace_all(&text, replacement).into_owned();
        }
        (file, text)
    };
    let files = [
        ("docs/pull-requests.md", uses.to_vec()),
        ("policies/metadata.yml", vec![metadata]),
        ("policies/deploy/validate.yaml", vec![module.clone()]),
        ("policies/deploy/allocate.yaml", vec![module]),
    ];
    files.into_iter().map(rewritten).collect()
}

#[test]
fn the_project_address() {
    for (file, text) in addressed(REPOSITORY) {
        keep_current(file, &text);
    }
    for (file, text) in addressed("https://github.com/Elsewhere/netfit") {
        assert!(
            text.contains("Elsewhere/netfit") || text.contains("ghcr.io/elsewhere/netfit-policy:v"),
            "{file}"
        );
        assert!(!text.contains("example.com/netfit") && !text.contains("/to/netfit"), "{file}");
    }
}

#[cfg(feature = "schema")]
#[test]
fn configuration_schema() {
    let mut schema = schemars::schema_for!(netfit::config::Config);
    // Only netfit.toml has this key, so `Config` does not.
    schema.get_mut("properties").unwrap()["charts"] = serde_json::json!({
        "description": "For `--render`, in netfit.toml alone: by a chart's name, the path of a copy, relative to this file.",
        "type": "object",
        "additionalProperties": {"type": "string"},
    });
    let schema = serde_json::to_string_pretty(&schema).unwrap();
    keep_current("docs/netfit.schema.json", &format!("{schema}\n"));
}

#[cfg(feature = "cli")]
#[test]
fn the_readme_shows_a_real_finding() {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_netfit"));
    let output =
        command.args(["check", "examples/azure"]).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.starts_with("error[") && include_str!("../../README.md").contains(&printed), "{printed}");
}
