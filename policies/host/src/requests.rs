//! AdmissionRequests, as the API server and the audit scanner send them.

use crate::{Edit, Json, json, text};

fn request(operation: &str, object: &Json) -> Json {
    let (group, version) = text(&object["apiVersion"]).rsplit_once('/').unwrap_or(("", "v1"));
    let resource = text(&object["kind"]).to_lowercase() + "s";
    json!({
        "uid": "request",
        "operation": operation,
        "kind": {"group": group, "version": version, "kind": object["kind"]},
        "resource": {"group": group, "version": version, "resource": resource},
        "name": object["metadata"]["name"],
        "namespace": object["metadata"]["namespace"],
        "userInfo": {"username": "tenant"},
        "object": object,
    })
}

fn stored(object: &Json) -> Json {
    object.with("metadata.resourceVersion", "7").with("metadata.uid", "stored")
}

pub fn create(object: &Json) -> Json {
    request("CREATE", object)
}

pub fn update(old: &Json, new: &Json) -> Json {
    request("UPDATE", &stored(new)).with("oldObject", stored(old))
}

pub fn delete(object: &Json) -> Json {
    request("DELETE", object).with("object", Json::Null).with("oldObject", stored(object))
}

pub fn audit(object: &Json) -> Json {
    let request = request("CREATE", &stored(object)).with("uid", "stored").with("userInfo", json!({}));
    request.with("resource.resource", object["kind"].clone())
}

pub fn scale(parent: &Json, from: u32, to: u32) -> Json {
    let scale = |replicas: u32| {
        let metadata =
            json!({"name": parent["metadata"]["name"], "namespace": parent["metadata"]["namespace"]});
        let spec = if replicas == 0 { json!({}) } else { json!({"replicas": replicas}) };
        json!({"apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": metadata, "spec": spec})
    };
    request("UPDATE", parent)
        .with("kind", json!({"group": "autoscaling", "version": "v1", "kind": "Scale"}))
        .with("subResource", "scale")
        .with("object", scale(to))
        .with("oldObject", scale(from))
}
