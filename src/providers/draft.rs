//! The edits that write planned subnets into a provider's object, while a provider puts them together.

use std::collections::BTreeMap;

use ipnet::IpNet;
use serde_json::Value as Json;

use crate::finding::Edit;
use crate::model::{Cluster, Subnet};
use crate::reader::{Field, Reader};
use crate::wire::answers;
use crate::wording::one_of;

answers! {
    /// Something that the provider needs to know, and that netfit cannot tell.
    #[non_exhaustive]
    pub struct Question {
        /// The key of its answer in the request.
        pub id: String,
        pub text: String,
        pub choices: Vec<String>,
        /// What the edits rest on: the request's answer, or else a suggestion. Null if it has to be answered.
        pub answer: Option<String>,
    }
}

/// The error completes "Nothing is written, since …".
pub(crate) type Writer = fn(&mut Draft) -> Result<(), String>;

/// A range that is not written yet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addition<'a> {
    pub name: &'a str,
    pub block: IpNet,
    /// The cluster's subnet of that name.
    pub existing: Option<&'a Subnet>,
}

pub(crate) struct Draft<'a> {
    /// Of the object that holds the subnets.
    pub reader: Reader<'a>,
    pub cluster: &'a Cluster,
    /// A writer leaves those that it has written.
    pub additions: Vec<Addition<'a>>,
    pub answers: &'a BTreeMap<String, String>,
    pub questions: Vec<Question>,
    pub edits: Vec<Edit>,
    /// Sentences on what is written beside the additions.
    pub remarks: Vec<String>,
}

impl<'a> Draft<'a> {
    pub fn ask(
        &mut self,
        id: String,
        text: String,
        choices: &[String],
        suggestion: Option<&str>,
    ) -> Result<String, String> {
        let given = self.answers.get(&id).map(String::as_str).or(suggestion);
        let answer = given.filter(|given| choices.iter().any(|choice| choice == given)).map(str::to_owned);
        let refusal = match given {
            Some(_) => format!("the answer to `{id}` has to be {}", one_of(choices)),
            None => "a question is open".to_owned(),
        };
        self.questions.push(Question { id, text, choices: choices.to_vec(), answer: answer.clone() });
        answer.ok_or(refusal)
    }

    /// The entry of `list` that a subnet was read from.
    pub fn entry_of(&self, list: &Field<'a>, subnet: &Subnet, name_key: &str) -> Option<Field<'a>> {
        list.items().find(|entry| entry.get(name_key).name().is_some_and(|name| subnet.name == name.text))
    }

    /// For a kind that has one subnet. Its range is replaced only by name, or on request.
    pub fn write_only_subnet(&mut self, field: &Field) -> Result<(), String> {
        let kind = &self.reader.object.kind;
        let Some(subnet) = self.cluster.subnets.first() else {
            return Err(format!("this {kind} asks for no subnet of its own"));
        };
        if self.additions.iter().any(|addition| addition.existing.is_none()) {
            let range = subnet.ranges.effective().iter().next();
            let text = format!(
                "{kind} takes one subnet, and has `{}`{}. Which range replaces it?",
                subnet.name,
                range.map(|range| format!(" at {}", range.value)).unwrap_or_default()
            );
            let names: Vec<String> = self.additions.iter().map(|addition| addition.name.into()).collect();
            let chosen = self.ask("replacement".into(), text, &names, None)?;
            self.additions.retain(|addition| addition.name == chosen);
        }
        for addition in &mut self.additions {
            addition.existing = Some(subnet);
            self.edits.push(Edit::set(field, addition.block.to_string()));
        }
        Ok(())
    }
}

/// An entry of a list of subnets.
pub(crate) fn entry(fields: &[(&str, Json)]) -> Json {
    fields.iter().cloned().collect()
}
