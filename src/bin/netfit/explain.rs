//! `netfit explain`

use anyhow::{Context, Result};
use netfit::report;
use netfit::wording::{all_of, did_you_mean};

use crate::args::Format;
use crate::console::Console;

pub fn run(id: Option<&str>, format: Format, console: &Console) -> Result<()> {
    let topics = report::topics();
    let Some(id) = id else { return console.answer(format, &topics, |topics| report::topic_list(topics)) };
    let topic = topics.iter().find(|topic| topic.id == id).with_context(|| {
        let ids = || topics.iter().map(|topic| topic.id);
        let mut hint = did_you_mean(id, ids());
        if hint.is_empty() && ids().any(|known| known.contains(id)) {
            hint = format!("It is part of {}. ", all_of(ids().filter(|known| known.contains(id))));
        }
        format!("there is no rule `{id}`. {hint}`netfit explain` lists them.")
    })?;
    console.answer(format, topic, report::explain)
}
