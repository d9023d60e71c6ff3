//! A management cluster as Kubewarden shows it to a policy. The tests check it against real recordings.

use std::sync::{Arc, Mutex};

use crate::{Json, Kubernetes, Verdict, items, json, metadata, text, validate};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    NotGranted,
    NoCrd,
    Forbidden,
    /// RBAC allows a get but no list.
    GetOnly,
    Unreachable,
}

#[derive(Clone, Default)]
pub struct Cluster {
    objects: Vec<Json>,
    settings: Option<Json>,
    /// By kind, where `*` is every kind.
    troubles: Vec<(String, Trouble)>,
    calls: Arc<Mutex<Vec<(String, Json)>>>,
}

impl Cluster {
    pub fn of(objects: impl IntoIterator<Item = Json>) -> Self {
        Self { objects: objects.into_iter().collect(), ..Self::default() }
    }

    pub fn settings(self, settings: Json) -> Self {
        Self { settings: Some(settings), ..self }
    }

    pub fn trouble(mut self, kind: &str, trouble: Trouble) -> Self {
        self.troubles.push((kind.to_owned(), trouble));
        self
    }

    pub fn ask(&self, request: &Json) -> Verdict {
        validate(request, self.settings.as_ref().unwrap_or(&json!({})), Arc::new(self.clone()))
    }

    /// Each operation and query so far.
    pub fn calls(&self) -> Vec<(String, Json)> {
        self.calls.lock().unwrap().clone()
    }

    fn trouble_with(&self, kind: &str) -> Option<Trouble> {
        self.troubles.iter().find(|(name, _)| name == kind || name == "*").map(|(_, trouble)| *trouble)
    }

    fn read(&self, operation: &str, query: &Json) -> Result<Json, String> {
        let (version, kind) = (text(&query["api_version"]), text(&query["kind"]));
        let stored = || self.objects.iter().filter(|object| object["kind"] == kind);
        let is_declared = items(&metadata()["contextAwareResources"])
            .contains(&json!({"apiVersion": version, "kind": kind}));
        let trouble = match self.trouble_with(kind) {
            _ if !is_declared => Some(Trouble::NotGranted),
            None if stored().any(|object| object["apiVersion"] != version) => Some(Trouble::NoCrd),
            trouble => trouble,
        };
        let masks: Vec<&str> =
            items(&query["field_masks"]).iter().map(text).chain(["apiVersion", "kind", "metadata"]).collect();
        match (trouble, operation) {
            (Some(Trouble::NotGranted), _) => {
                Err(format!("Policy has not been granted access to Kubernetes {version}/{kind} resources."))
            }
            (Some(Trouble::NoCrd), _) => Err(format!("Cannot find resource {version}/{kind}")),
            (Some(Trouble::Unreachable), _) => Err("ServiceError: client error (Connect)".into()),
            (Some(Trouble::Forbidden), "get_resource") => {
                Err(format!("ApiError: {kind} is forbidden: Forbidden"))
            }
            (Some(_), "list_resources_all") => panic!("a list of {kind} would never return"),
            (None, "list_resources_all") => {
                Ok(json!({"items": stored().map(|one| masked(one, &masks)).collect::<Vec<_>>()}))
            }
            (_, "get_resource") => {
                let (name, namespace) = (&query["name"], &query["namespace"]);
                let found = stored().find(|one| {
                    one["metadata"]["name"] == *name && one["metadata"]["namespace"] == *namespace
                });
                found
                    .map(|one| masked(one, &masks))
                    .ok_or(format!("Cannot find {version}/{kind} named '{}'", text(name)))
            }
            _ => panic!("unexpected operation {operation}"),
        }
    }
}

impl Kubernetes for Cluster {
    fn answer(&self, operation: &str, query: &Json) -> Result<Json, String> {
        self.calls.lock().unwrap().push((operation.to_owned(), query.clone()));
        assert!(items(&metadata()["hostCapabilities"]).contains(&json!(format!("kubernetes/{operation}"))));
        if operation != "can_i" {
            return self.read(operation, query);
        }
        let resource = text(&query["subject_access_review"]["resource_attributes"]["resource"]);
        let is_barred = |(kind, _): &(String, Trouble)| kind == "*" || resource == kind.to_lowercase() + "s";
        Ok(json!({"allowed": !self.troubles.iter().any(is_barred)}))
    }
}

fn masked(json: &Json, masks: &[&str]) -> Json {
    match json {
        Json::Array(items) => items.iter().map(|item| masked(item, masks)).collect(),
        Json::Object(map) => {
            let kept = map.iter().filter_map(|(key, child)| {
                let below: Vec<&str> =
                    masks.iter().filter_map(|mask| mask.strip_prefix(key)?.strip_prefix('.')).collect();
                let is_whole = masks.contains(&key.as_str());
                (is_whole || !below.is_empty())
                    .then(|| (key.clone(), if is_whole { child.clone() } else { masked(child, &below) }))
            });
            Json::Object(kept.collect())
        }
        scalar => scalar.clone(),
    }
}
