//! Edits a workspace, and holds its answers to those of a fresh run.

use std::collections::HashMap;

use netfit::api::{Checkout, Input, Layout, Plan, Session, Surface, Workspace};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value as Json, json};

fn answers(session: &Session) -> Json {
    json!([session.report(), session.layout(), session.plan()])
}

fn clusters(layout: Layout, plan: Plan) -> Vec<Json> {
    layout.clusters.into_iter().zip(plan.clusters).map(|pair| json!(pair)).collect()
}

/// A file, a way to change it, and a line.
pub type Edit = (Index, u8, Index);

pub fn story(length: usize) -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..12u8, any::<Index>()), length)
}

pub struct Editor {
    pub workspace: Workspace,
    first: Input,
    checkout: Checkout,
    /// Each cluster's layout and plan by its number, put together from the news as a caller does.
    known: HashMap<u32, Json>,
}

impl Editor {
    pub fn open(input: Input, checkout: Checkout) -> Self {
        let workspace = Workspace::new(input.clone(), checkout.clone(), Surface::default());
        let mut editor = Self { workspace, first: input, checkout, known: HashMap::new() };
        editor.compare();
        editor
    }

    /// Returns how many clusters were read again.
    pub fn write(&mut self, position: usize, text: String) -> usize {
        self.workspace.edit(position, text);
        self.compare()
    }

    /// The same, for one replacement in a file.
    #[track_caller]
    pub fn replace(&mut self, path: &str, old: &str, new: &str) -> usize {
        let files = &self.workspace.input().files;
        let position = files.iter().position(|file| file.path == path).unwrap();
        assert!(files[position].text.contains(old), "no `{old}` in {path}");
        self.write(position, files[position].text.replace(old, new))
    }

    /// Returns how many of the edits had every file read again.
    pub fn play(&mut self, story: &[Edit]) -> usize {
        let before = self.workspace.whole_readings();
        for (file, way, line) in story {
            let position = file.index(self.first.files.len());
            self.write(position, self.edited(position, *way, line));
        }
        self.workspace.whole_readings() - before
    }

    /// One slip or change in one line of a file, or another text.
    fn edited(&self, position: usize, way: u8, line: &Index) -> String {
        let text = &self.workspace.input().files[position].text;
        let mut lines: Vec<String> = text.lines().map(str::to_owned).chain([String::new()]).collect();
        let at = line.index(lines.len());
        match way {
            0 => drop(lines.remove(at)),
            1 => lines[at].push_str(": ["),
            2 => lines[at].push('x'),
            3 => lines.truncate(at),
            4 => lines.insert(at, "# moves what follows".into()),
            5 | 6 => return text.replace("10.", "11."),
            7 => return text.replace("name: ", "name: x"),
            8 => lines[at] = lines[at].replacen(": ", ": x", 1),
            9 => return line.get(&self.first.files).text.clone(),
            _ => return self.first.files[position].text.clone(),
        }
        lines.join("\n")
    }

    fn compare(&mut self) -> usize {
        let input = self.workspace.input().clone();
        let fresh = Session::in_checkout(&input, &self.checkout).unwrap();
        assert_eq!(self.workspace.ask(answers).unwrap(), answers(&fresh), "{:#?}", input.files);

        let news = self.workspace.news().unwrap();
        self.known.extend(news.changed.iter().copied().zip(clusters(news.layout, news.plan)));
        let told: Vec<Json> = news.all.iter().map(|number| self.known[number].clone()).collect();
        assert_eq!(told, clusters(fresh.layout(), fresh.plan()), "{:#?}", input.files);
        news.changed.len()
    }
}
