//! Reads the management cluster through Kubewarden's context-aware calls.

pub mod class;
mod failure;
pub mod family;
pub mod fleet;
mod listing;
mod reach;

use std::cell::RefCell;
use std::rc::Rc;

pub use failure::{Cause, Failure};
use listing::{Choice, Listing, Sign};
use netfit::config::Config;
use netfit::inventory::Inventory;
use netfit::object::{Object, Text};
use netfit::providers::{Kind, Role};
use serde_json::{Value as Json, json};

use crate::kinds;
use crate::request::Request;
use crate::tree::parse_object;

/// A name and namespace that nobody uses, so that only a cluster-wide grant lets the probe through.
const PROBE: &str = "netfit-probe";

/// Kubewarden's `kubernetes` host calls: an operation and its JSON query give JSON or a complaint.
pub trait Host: Fn(&str, &str) -> Result<Vec<u8>, String> {}
impl<F: Fn(&str, &str) -> Result<Vec<u8>, String>> Host for F {}

pub type Lookup<T> = Result<T, Failure>;
type Listed = Lookup<Rc<Listing>>;

/// policy-server copies all that a list holds for every request, so most searches of Clusters use a shorter one.
#[derive(Clone, Copy, PartialEq)]
enum Fields {
    AllThatAreRead,
    ClusterReferences,
}

pub struct Lookups<'a> {
    host: &'a dyn Host,
    config: &'a Config,
    /// The request's own API group and version, which are known to be served.
    served: (Text, Text),
    /// Each list is fetched at most once for a request.
    lists: RefCell<Vec<(&'static Kind, Fields, Listed)>>,
}

impl<'a> Lookups<'a> {
    pub fn new(host: &'a dyn Host, config: &'a Config, request: &Request) -> Self {
        let served = (request.target.group.clone(), request.target.version.clone());
        Self { host, config, served, lists: RefCell::default() }
    }

    fn call(&self, operation: &str, kind: &str, query: &Json) -> Lookup<String> {
        let answer = (self.host)(operation, &serde_json::to_string(query).unwrap_or_default());
        let bytes = answer.map_err(|message| Failure::from_host(kind, &message))?;
        String::from_utf8(bytes).map_err(|_| Failure::new(kind, Cause::Other))
    }

    /// Tries each version that the core reads, until the cluster serves one and the policy may read it.
    fn at_served_version(&self, kind: &Kind, read: &dyn Fn(&str) -> Lookup<String>) -> Lookup<String> {
        let (group, version) = &self.served;
        let first = Some(version.as_str()).filter(|version| group == kind.group && kind.reads(version));
        let others = kind.versions.iter().copied().filter(|other| Some(*other) != first);
        let mut failure = Failure::new(kind.name, Cause::NotGranted);
        for version in first.into_iter().chain(others) {
            match read(&kinds::api_version(kind.group, version)) {
                Err(next) if next.cause == Cause::NotServed => failure = next,
                Err(next) if next.cause == Cause::NotGranted => failure.kind = next.kind,
                answer => return answer,
            }
        }
        Err(failure)
    }

    /// `spelled` is the kind's name, or that of its `*Template` kind.
    pub fn get(&self, kind: &Kind, spelled: &str, namespace: &str, name: &str) -> Lookup<Option<Object>> {
        // The names come from a tenant, and the host puts them into a URL.
        if !is_object_name(name) || !is_object_name(namespace) {
            return Ok(None);
        }
        // A cached copy could be five seconds old, and deny a request for a fault that has been mended.
        let masks = kind.field_masks(spelled != kind.name);
        let answer = self.at_served_version(kind, &|api_version| {
            let query = get_query(api_version, spelled, (namespace, name), &masks, false);
            self.call("get_resource", spelled, &query)
        });
        match answer {
            Ok(json) => parse_object(&json).map(Some).ok_or_else(|| Failure::new(spelled, Cause::Other)),
            Err(failure) if failure.cause == Cause::NoSuchObject => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Each distinct query starts a permanent watch in the host, so a query holds nothing of the request.
    fn fetch_all(&self, kind: &Kind, fields: Fields) -> Listed {
        let masks = match fields {
            Fields::AllThatAreRead => kind.field_masks(false),
            Fields::ClusterReferences => vec!["spec.controlPlaneRef".into(), "spec.infrastructureRef".into()],
        };
        let answer = self.at_served_version(kind, &|api_version| {
            self.probe(kind, api_version)?;
            let query = json!({"api_version": api_version, "kind": kind.name, "field_masks": masks});
            self.call("list_resources_all", kind.name, &query)
        })?;
        Listing::new(kind.name, answer).map(Rc::new)
    }

    fn listing(&self, kind: &'static Kind, fields: Fields) -> Listed {
        let is_same = |list: &&(&Kind, Fields, Listed)| std::ptr::eq(list.0, kind) && list.1 == fields;
        if let Some((_, _, known)) = self.lists.borrow().iter().find(is_same) {
            return known.clone();
        }
        let listing = self.fetch_all(kind, fields);
        self.lists.borrow_mut().push((kind, fields, listing.clone()));
        listing
    }

    pub fn list(&self, kind: &'static Kind, has_sign: Sign, is_wanted: Choice) -> Lookup<Vec<Object>> {
        self.listing(kind, Fields::AllThatAreRead)?.find(has_sign, is_wanted)
    }

    /// A list that RBAC forbids never returns, and no timeout interrupts it. A get fails at once.
    fn probe(&self, kind: &Kind, api_version: &str) -> Lookup<()> {
        let query = get_query(api_version, kind.name, (PROBE, PROBE), &kind.field_masks(false), true);
        match self.call("get_resource", kind.name, &query) {
            Err(failure) if failure.cause != Cause::NoSuchObject => return Err(failure),
            _ => {}
        }
        let Some(user) = &self.config.admission.policy_server_user else { return Ok(()) };
        let attributes = json!({"group": kind.group, "resource": kinds::plural(kind.name), "verb": "list"});
        let review = json!({"user": user, "resource_attributes": attributes});
        let query = json!({"subject_access_review": review, "disable_cache": false});
        let status: Json =
            serde_json::from_str(&self.call("can_i", "SubjectAccessReview", &query)?).unwrap_or_default();
        match status.get("allowed") {
            Some(Json::Bool(true)) => Ok(()),
            _ => Err(Failure::new(kind.name, Cause::Forbidden)),
        }
    }

    pub fn cluster_named(&self, namespace: Option<&str>, name: Option<&str>) -> Lookup<Option<Object>> {
        let (Some(kind), Some(name)) = (cluster_kind(), name) else { return Ok(None) };
        self.get(kind, kind.name, namespace.unwrap_or("default"), name)
    }

    pub fn clusters(&self, is_wanted: Choice) -> Lookup<Vec<Object>> {
        cluster_kind().map_or(Ok(Vec::new()), |kind| self.list(kind, &|_| true, is_wanted))
    }

    /// Every Cluster, with only its metadata and its references.
    pub fn cluster_references(&self) -> Lookup<Option<Rc<Listing>>> {
        cluster_kind().map(|kind| self.listing(kind, Fields::ClusterReferences)).transpose()
    }

    /// Empty unless the settings name a ConfigMap.
    pub fn inventory(&self) -> Result<Inventory, String> {
        let mut inventory = Inventory::default();
        let Some(map) = &self.config.admission.inventory_config_map else { return Ok(inventory) };
        let query = get_query("v1", "ConfigMap", (&map.namespace, &map.name), &["data".to_owned()], true);
        let answer = self.call("get_resource", "ConfigMap", &query).map_err(|failure| failure.to_string())?;
        let object =
            parse_object(&answer).ok_or_else(|| Failure::new("ConfigMap", Cause::Other).to_string())?;
        for (key, text) in object.root.child("data").map_or(&[][..], |data| data.entries()) {
            let binding =
                self.config.inventories.iter().find(|bound| bound.path.rsplit('/').next() == Some(key));
            let clusters = binding.map_or(&[][..], |bound| &bound.clusters);
            inventory.import(key, text.as_str().unwrap_or_default(), clusters)?;
        }
        Ok(inventory)
    }
}

fn cluster_kind() -> Option<&'static Kind> {
    kinds::all().find(|kind| matches!(kind.role, Role::Cluster))
}

fn get_query(api_version: &str, kind: &str, at: (&str, &str), masks: &[String], cached: bool) -> Json {
    json!({
        "api_version": api_version,
        "kind": kind,
        "namespace": at.0,
        "name": at.1,
        "disable_cache": !cached,
        "field_masks": masks,
    })
}

fn is_object_name(name: &str) -> bool {
    let is_allowed = |letter: u8| letter.is_ascii_alphanumeric() || letter == b'-' || letter == b'.';
    name.len() <= 253
        && name.bytes().all(is_allowed)
        && name.bytes().next().is_some_and(|first| first != b'.')
}
