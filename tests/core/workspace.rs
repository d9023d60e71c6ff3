//! A workspace that is edited gives the answers of a fresh run.

use std::collections::HashMap;

use netfit::api::{Checkout, File, Input, Layout, Plan, Session, Surface, Workspace};
use netfit::config::Config;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value as Json, json};

use crate::support::{example, pages};

fn answers(session: &Session) -> Json {
    json!([session.report(), session.layout(), session.plan()])
}

fn assert_fresh(workspace: &mut Workspace) {
    let kept = workspace.ask(answers).unwrap();
    assert_eq!(kept, answers(&Session::new(workspace.input()).unwrap()), "{:#?}", workspace.input().files);
}

/// Puts the news together as a caller does, with `known` holding each cluster's layout and plan by its number.
fn assert_news_is_whole(workspace: &mut Workspace, known: &mut HashMap<u32, Json>) -> usize {
    let pairs =
        |layout: Layout, plan: Plan| layout.clusters.into_iter().zip(plan.clusters).map(|pair| json!(pair));
    let news = workspace.news().unwrap();
    known.extend(news.changed.iter().copied().zip(pairs(news.layout, news.plan)));
    let fresh = Session::new(workspace.input()).unwrap();
    let told: Vec<Json> = news.all.iter().map(|number| known[number].clone()).collect();
    assert_eq!(
        told,
        pairs(fresh.layout(), fresh.plan()).collect::<Vec<_>>(),
        "{:#?}",
        workspace.input().files
    );
    news.changed.len()
}

fn workspace(texts: &[String]) -> Workspace {
    let file =
        |(at, text): (usize, &String)| File { path: format!("{}/{at}.yaml", at % 2), text: text.clone() };
    let config = Config::from_toml("routingDomains = [{name = 'all', clusters = ['*']}]").unwrap();
    let input = Input { files: texts.iter().enumerate().map(file).collect(), config, ..Input::default() };
    Workspace::new(input, Checkout::default(), Surface::default())
}

/// Those of the rules' pages use the same few names, and so refer to each other.
fn samples() -> Vec<String> {
    let files = pages::documented_inputs().into_iter().flat_map(|input| input.files);
    let mut texts: Vec<String> = files.map(|file| file.text).collect();
    texts.sort();
    texts
}

/// One slip or change in one line of a text.
fn edited(text: &str, way: u8, line: Index, other: &str) -> String {
    let mut lines: Vec<String> = text.lines().map(str::to_owned).chain([String::new()]).collect();
    let at = line.index(lines.len());
    match way {
        0 => drop(lines.remove(at)),
        1 => lines[at].push_str(": ["),
        2 => lines[at].push('x'),
        3 => lines.truncate(at),
        4 => lines.insert(at, "# moves what follows".into()),
        5 => return text.replace("10.", "11."),
        6 => return text.replace("name: ", "name: x"),
        _ => return other.to_owned(),
    }
    lines.join("\n")
}

#[test]
fn seeded_edits_give_the_answers_of_a_fresh_run() {
    let samples = samples();
    let edit = (any::<Index>(), 0..9u8, any::<Index>());
    let stories =
        (prop::collection::vec((any::<Index>(), any::<bool>()), 1..4), prop::collection::vec(edit, 8));
    let (edits, whole) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let config = ProptestConfig { cases: 150, failure_persistence: None, ..ProptestConfig::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&stories, |(chosen, story)| {
        let mut texts = Vec::new();
        for (sample, is_split) in chosen {
            let text = sample.get(&samples);
            match is_split {
                true => texts.extend(text.split("\n---\n").map(str::to_owned)),
                false => texts.push(text.clone()),
            }
        }
        let mut workspace = workspace(&texts);
        assert_fresh(&mut workspace);
        let mut known = HashMap::new();
        for (file, way, line) in story {
            let position = file.index(texts.len());
            let other = if way == 7 { &texts[position] } else { line.get(&texts) };
            workspace.edit(position, edited(&workspace.input().files[position].text, way, line, other));
            assert_fresh(&mut workspace);
            assert_news_is_whole(&mut workspace, &mut known);
            edits.set(edits.get() + 1);
        }
        whole.set(whole.get() + workspace.whole_readings() - 1);
        Ok(())
    });
    outcome.unwrap();
    assert!(whole.get() * 3 < edits.get(), "{whole:?} of {edits:?} edits had every file read again");
}

#[test]
fn only_what_involves_other_files_has_them_read_again() {
    let cluster = example("azure").0.files.remove(0).text;
    let mut workspace = workspace(&[cluster.clone(), cluster.replace("name: ", "name: other-")]);
    let mut readings_after = |text: String| {
        workspace.edit(0, text);
        assert_fresh(&mut workspace);
        workspace.whole_readings()
    };
    assert_eq!(readings_after(cluster.clone()), 1);
    assert_eq!(readings_after(cluster.replace("kind: AzureCluster", "kind: [")), 1);
    assert_eq!(readings_after(cluster.replace("name: ", "name: renamed-")), 1);
    assert_eq!(readings_after(format!("{cluster}\n---\n{cluster}")), 2);
    let flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: a}\nspec: {path: ./1}";
    assert_eq!(readings_after(flux.into()), 3);
    assert_eq!(readings_after(cluster.clone()), 4);
}

#[test]
fn the_news_has_only_the_clusters_that_were_edited() {
    let cluster = example("azure").0.files.remove(0).text;
    let mut workspace = workspace(&[cluster.clone(), cluster.replace("name: ", "name: other-")]);
    let mut known = HashMap::new();
    assert_eq!(assert_news_is_whole(&mut workspace, &mut known), 2);
    assert_eq!(assert_news_is_whole(&mut workspace, &mut known), 0);
    workspace.edit(0, format!("# moves every line\n{cluster}"));
    assert_fresh(&mut workspace);
    assert_eq!(assert_news_is_whole(&mut workspace, &mut known), 1);
}
