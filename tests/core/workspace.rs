//! A workspace of plain files that is edited gives the answers of a fresh run.

use std::cell::Cell;

use netfit::api::{Checkout, File, Input};
use netfit::config::Config;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::edits::{Editor, story};
use crate::support::seeded::for_all;
use crate::support::{example, pages};

fn editor(texts: &[String]) -> Editor {
    let file =
        |(at, text): (usize, &String)| File { path: format!("{}/{at}.yaml", at % 2), text: text.clone() };
    let config = Config::from_toml("routingDomains = [{name = 'all', clusters = ['*']}]").unwrap();
    let input = Input { files: texts.iter().enumerate().map(file).collect(), config, ..Input::default() };
    Editor::open(input, Checkout::default())
}

/// Those of the rules' pages use the same few names, and so refer to each other.
fn samples() -> Vec<String> {
    let files = pages::documented_inputs().into_iter().flat_map(|input| input.files);
    let mut texts: Vec<String> = files.map(|file| file.text).collect();
    texts.sort();
    texts
}

#[test]
fn seeded_edits_give_the_answers_of_a_fresh_run() {
    let (samples, whole) = (samples(), Cell::new(0));
    let chosen = prop::collection::vec((any::<Index>(), any::<bool>()), 1..4);
    for_all(150, (chosen, story(8)), |(chosen, story)| {
        let mut texts = Vec::new();
        for (sample, is_split) in chosen {
            let text = sample.get(&samples);
            match is_split {
                true => texts.extend(text.split("\n---\n").map(str::to_owned)),
                false => texts.push(text.clone()),
            }
        }
        whole.set(whole.get() + editor(&texts).play(&story));
    });
    assert!(whole.get() * 10 < 150 * 8, "{whole:?} edits had every file read again");
}

#[test]
fn only_what_adds_an_object_has_every_file_read_again() {
    let cluster = example("azure").0.files.remove(0).text;
    let mut editor = editor(&[cluster.clone(), cluster.replace("name: ", "name: other-")]);
    let mut readings_after = |text: String| {
        editor.write(0, text);
        editor.workspace.whole_readings()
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
    let mut editor = editor(&[cluster.clone(), cluster.replace("name: ", "name: other-")]);
    assert_eq!(editor.write(0, cluster.clone()), 0);
    assert_eq!(editor.write(0, format!("# moves every line\n{cluster}")), 1);
}
