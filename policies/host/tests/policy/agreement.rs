//! The CLI, the policy and the packed npm package agree on rule, severity and path.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use netfit_policy_host::live::{output, path_from, run};
use netfit_policy_host::{
    Edit, Finding, Json, Verdict, in_repository, items, json, metadata, text, yaml_documents,
};
use tempfile::TempDir;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

fn manifests_in(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap();
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("yaml") => vec![text],
        Some("md") => text
            .split("```yaml")
            .skip(1)
            .map(|block| block.split_once('\n').unwrap().1.split("```").next().unwrap().into())
            .collect(),
        _ => Vec::new(),
    }
}

/// Whether an API server could send it to the policy, and the policy has no reason to be lenient or to wait.
fn is_comparable(object: &Json) -> bool {
    let (group, _) = text(&object["apiVersion"]).split_once('/').unwrap_or_default();
    let resource = json!(text(&object["kind"]).to_lowercase() + "s");
    let covers = |rule: &Json| rule["apiGroups"][0] == group && items(&rule["resources"]).contains(&resource);
    let has_placeholder = ["${", "{{"].iter().any(|opening| object.to_string().contains(opening));
    items(&metadata()["rules"]).iter().any(covers)
        && !has_placeholder
        && object["spec"].get("topology").is_none()
}

/// Every object of the examples and the rule pages, one JSON text each.
fn objects() -> BTreeSet<String> {
    let files = ["examples", "docs/rules"].into_iter().flat_map(|folder| files_in(&in_repository(folder)));
    // The page on malformed YAML has some.
    let documents =
        files.flat_map(|file| manifests_in(&file)).flat_map(|text| yaml_documents(&text).unwrap_or_default());
    documents
        .filter(is_comparable)
        .map(|object| object.with("metadata.namespace", "fleet").to_string())
        .collect()
}

fn reported(report: &str) -> BTreeSet<Finding> {
    let finding = |finding: &Json| {
        let place = &finding["locations"][0];
        Finding {
            rule: text(&finding["rule"]).into(),
            severity: text(&finding["severity"]).into(),
            object: format!("{}/{}", text(&place["kind"]), text(&place["name"])),
            path: text(&place["path"]).into(),
        }
    };
    items(&serde_json::from_str::<Json>(report).unwrap()["findings"]).iter().map(finding).collect()
}

fn npm_reports(project: &Path, lines: &str) -> String {
    let version = text(&metadata()["annotations"]["io.kubewarden.policy.version"]);
    let package = project.join("node_modules/netfit");
    fs::create_dir_all(&package).unwrap();
    let tarball = in_repository(&format!("dist/netfit-{version}.tgz"));
    run(Command::new("tar").args(["--strip-components=1", "-xzf"]).arg(tarball).current_dir(package), "");
    fs::write(project.join("check.mjs"), include_str!("check.mjs")).unwrap();
    run(Command::new("node").arg("check.mjs").current_dir(project), lines)
}

#[test]
fn all_three_surfaces_agree() {
    let (objects, project) = (objects(), TempDir::new().unwrap());
    let lines: String = objects.iter().flat_map(|object| [object, "\n"]).collect();
    let settings = json!({"allowWaiverAnnotations": true, "admission": {"objectAlone": true}}).to_string();
    let verdicts = run(Command::new(env!("CARGO_BIN_EXE_run-policy")).arg(settings), &lines);
    let reports = npm_reports(project.path(), &lines);
    assert_eq!([verdicts.lines().count(), reports.lines().count()], [objects.len(); 2]);

    let mut rules = BTreeSet::new();
    for ((object, verdict), report) in objects.iter().zip(verdicts.lines()).zip(reports.lines()) {
        let mut command = Command::new(path_from("NETFIT_BIN"));
        let printed = output(command.args(["check", "--format", "json", "-"]).current_dir(&project), object);
        let cli = reported(str::from_utf8(&printed.stdout).unwrap());
        let verdict: Verdict = serde_json::from_str(verdict).unwrap();
        assert_eq!(cli, reported(report), "npm, on {object}");
        assert_eq!(cli, verdict.findings().into_iter().collect(), "the policy, on {object}");
        assert_eq!(verdict.accepted, printed.status.success(), "the verdict, on {object}");
        rules.extend(cli.into_iter().map(|finding| finding.rule));
    }
    println!("{} objects, {} rules", objects.len(), rules.len());
    assert!(rules.len() >= 25, "the objects raise only {rules:?}");
}
