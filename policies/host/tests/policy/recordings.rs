//! Answers that kwctl recorded from a real API server (`RECORD=1 make e2e`). The policy must read them, and
//! the simulated cluster of the other tests must lead to the same verdicts.

use std::sync::Arc;

use netfit_policy_host::requests::scale;
use netfit_policy_host::{Json, Kubernetes, Trouble, Verdict, json, text, validate};
use serde::Deserialize;
use serde_yaml_ng::value::TaggedValue;

use crate::{alder, assert_admitted_with, assert_denied, with_alder};

#[derive(Deserialize)]
struct Exchange {
    request: String,
    response: Json,
}

struct Recording(Vec<Exchange>);

impl Kubernetes for Recording {
    fn answer(&self, _: &str, query: &Json) -> Result<Json, String> {
        let is_asked = |exchange: &&Exchange| {
            let TaggedValue { value, .. } = serde_yaml_ng::from_str(&exchange.request).unwrap();
            ["api_version", "kind", "namespace", "name"]
                .iter()
                .all(|key| value[key].as_str() == query[key].as_str())
        };
        let response =
            &self.0.iter().find(is_asked).unwrap_or_else(|| panic!("not recorded: {query}")).response;
        match text(&response["type"]) {
            "Success" => Ok(serde_json::from_str(text(&response["payload"])).unwrap()),
            _ => Err(text(&response["message"]).to_owned()),
        }
    }
}

fn replay(recording: &str) -> Verdict {
    let recording = Recording(serde_yaml_ng::from_str(recording).unwrap());
    validate(&scale(&alder().workers, 20, 70), &json!({}), Arc::new(recording))
}

#[test]
fn a_scale_past_the_subnet() {
    let verdict = replay(include_str!("../recordings/scale.yml"));
    assert_denied(&verdict, &["subnet-capacity"]);
    assert_eq!(verdict.warnings, with_alder().ask(&scale(&alder().workers, 20, 70)).warnings);
}

#[test]
fn a_lookup_that_rbac_forbids() {
    let verdict = replay(include_str!("../recordings/forbidden.yml"));
    assert_admitted_with(&verdict, "RBAC");
    let simulated = with_alder().trouble("*", Trouble::Forbidden);
    assert_eq!(verdict.warnings, simulated.ask(&scale(&alder().workers, 20, 70)).warnings);
}
