//! The policy never traps. What it cannot read, it admits with a warning.

use std::sync::Arc;

use netfit_policy_host::fixtures::{NODE_SUBNET, RECORD, object};
use netfit_policy_host::requests::{create, scale, update};
use netfit_policy_host::{Cluster, Edit, Json, Kubernetes, Verdict, call, json, validate};

use crate::allocation::allocator;
use crate::{alder, assert_admitted_with, assert_denied, with_alder};

fn raw(payload: &[u8]) -> Verdict {
    serde_json::from_value(call("validate", payload, Arc::new(Cluster::default())).unwrap()).unwrap()
}

#[test]
fn an_unreadable_payload_is_admitted() {
    let deep = format!(r#"{{"request":{{"operation":"CREATE","object":{}}}}}"#, "[".repeat(100_000));
    let payloads: [&[u8]; 6] =
        [b"", b"\xff\xfe", b"[]", b"{}", br#"{"request":{"operation":7}}"#, deep.as_bytes()];
    payloads
        .iter()
        .for_each(|payload| assert_admitted_with(&raw(payload), "admitted unchecked: cannot read"));
}

#[test]
fn a_request_that_lacks_a_part_is_admitted() {
    let stray = alder().stray_subnet();
    for (request, why) in [
        (create(&stray).with("object", Json::Null), "holds no object"),
        (create(&stray).with("object", "text"), "holds no object"),
        (update(&stray, &stray).with("oldObject", Json::Null), "lacks the old object"),
        (create(&stray.with("kind", "Unheard")), "does not know the kind"),
        (
            create(&stray.with("apiVersion", "infrastructure.cluster.x-k8s.io/v9")),
            "unchecked[unsupported-kind]",
        ),
        (scale(&alder().workers, 1, 2), "cannot find the MachineDeployment"),
    ] {
        assert_admitted_with(&Cluster::default().ask(&request), why);
    }
    assert_admitted_with(&Cluster::default().settings(json!({"rules": 7})).ask(&create(&stray)), "settings");
}

#[test]
fn an_oversized_request_is_admitted() {
    let huge = alder().stray_subnet().annotated("padding", &"x".repeat(2 << 20));
    assert_admitted_with(&Cluster::default().ask(&create(&huge)), "over 2 MiB");
}

#[test]
fn thousands_of_errors_give_a_bounded_answer() {
    let subnet = |n: u32| json!({"name": format!("n{n}"), "role": "node", "cidrBlocks": [format!("172.16.{}.{}/28", n / 16, n % 16 * 16)]});
    let many =
        alder().infrastructure.with("spec.networkSpec.subnets", (0..3000).map(subnet).collect::<Json>());
    let message = Cluster::default().ask(&create(&many)).message.unwrap();
    assert!(message.lines().count() == 101 && message.ends_with(" more"), "{message}");
}

#[test]
fn a_tenants_text_cannot_forge_a_line() {
    let forged = alder().infrastructure.with(NODE_SUBNET, ["\u{1b}[2J\nerror[forged] A/b c: d"]);
    let verdict = Cluster::default().ask(&create(&forged));
    assert_denied(&verdict, &["malformed-address"]);
    assert!(!verdict.message.unwrap().contains(char::is_control));
}

#[test]
fn bootstrap_files_are_neither_read_nor_shown() {
    let mut family = alder();
    let files = json!([{"path": "/etc/token", "content": "canary"}]);
    family.control_plane =
        family.control_plane.with("spec.kubeadmConfigSpec.files", files).with("spec.replicas", 2);
    let cluster = Cluster::of(family.objects());
    let verdict = cluster.ask(&create(&family.control_plane));
    assert!(!verdict.accepted && !format!("{verdict:?}").contains("canary"), "{verdict:?}");

    cluster.ask(&create(&family.workers));
    cluster.ask(&create(&object("v1", "Secret", "one", "token", json!({}))));
    let mut answers =
        cluster.calls().into_iter().filter_map(|(operation, query)| cluster.answer(&operation, &query).ok());
    assert!(answers.clone().any(|answer| answer["kind"] == "KubeadmControlPlane"));
    assert!(answers.all(|answer| !answer.to_string().contains("canary")));
}

struct Garbled(Json);

impl Kubernetes for Garbled {
    fn answer(&self, _: &str, _: &Json) -> Result<Json, String> {
        Ok(self.0.clone())
    }
}

#[test]
fn a_garbled_answer_from_the_host_is_a_failed_lookup() {
    for answer in [json!(7), json!({"items": [7]}), json!({"items": "none"})] {
        let verdict = validate(&create(&alder().cluster), &json!({}), Arc::new(Garbled(answer)));
        assert_admitted_with(&verdict, "the lookup failed");
    }
}

fn paths(json: &Json, path: &str) -> Vec<String> {
    let below = |step: String, child| paths(child, &format!("{path}.{step}"));
    let children: Vec<String> = match json {
        Json::Object(map) => map.iter().flat_map(|(key, child)| below(key.clone(), child)).collect(),
        Json::Array(items) => {
            items.iter().enumerate().flat_map(|(at, child)| below(at.to_string(), child)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().chain([path.to_owned()]).collect()
}

/// `ask` panics on a trap.
#[test]
fn no_value_in_any_field_traps() {
    let oddities = [
        Json::Null,
        json!(""),
        json!([[]]),
        json!({}),
        json!(-1),
        json!(u64::MAX),
        json!(1e300),
        json!("::/0"),
    ];
    let asking = alder().defaulted();
    let recorded = asking.annotated(RECORD, "{");
    let cases =
        alder().objects().map(|object| (with_alder(), object)).into_iter().chain([(allocator([]), asking)]);
    let mut denials = 0;
    for (cluster, object) in cases {
        let stored = if object["metadata"].get("annotations").is_some() { &recorded } else { &object };
        for (path, oddity) in
            paths(&object["spec"], "spec").iter().flat_map(|path| oddities.iter().map(move |odd| (path, odd)))
        {
            let odd = object.with(path, oddity.clone());
            denials += [create(&odd), update(stored, &odd)]
                .iter()
                .filter(|request| !cluster.ask(request).accepted)
                .count();
        }
    }
    assert!(denials > 100, "only {denials} of the odd objects were judged");
}
