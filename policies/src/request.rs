//! The parts of an AdmissionRequest that the policy needs.

use netfit::config::Config;
use netfit::object::{Object, Text};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::settings;
use crate::tree::{Tree, text_at};

/// Kubewarden denies a request whose evaluation takes over a second, so larger ones are not attempted.
const MOST_MEBIBYTES: usize = 2;

#[derive(Deserialize)]
struct Payload<'a> {
    request: Wire,
    #[serde(borrow)]
    settings: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Wire {
    operation: String,
    uid: Option<String>,
    resource: Option<Tree>,
    sub_resource: Option<String>,
    namespace: Option<String>,
    user_info: Option<User>,
    dry_run: Option<bool>,
    object: Option<Tree>,
    old_object: Option<Tree>,
}

#[derive(Deserialize)]
struct User {
    username: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Update,
    /// The audit scanner's question about a stored object, which it sends as a create.
    Audit,
    Other,
}

/// What is written to. It differs from the object's own kind for a subresource.
#[derive(Debug, Default)]
pub struct Target {
    pub group: Text,
    pub version: Text,
    pub resource: Text,
    pub subresource: String,
}

#[derive(Debug)]
pub struct Request {
    pub uid: String,
    pub operation: Operation,
    pub target: Target,
    pub user: String,
    pub dry_run: bool,
    pub object: Option<Object>,
    pub old_object: Option<Object>,
}

pub fn parse(payload: &[u8]) -> Result<(Request, Config), String> {
    if payload.len() > MOST_MEBIBYTES << 20 {
        return Err(format!("the request is over {MOST_MEBIBYTES} MiB"));
    }
    let unreadable = |error: &dyn std::fmt::Display| format!("cannot read the request: {error}");
    let text = str::from_utf8(payload).map_err(|error| unreadable(&error))?;
    let Payload { request, settings } = serde_json::from_str(text).map_err(|error| unreadable(&error))?;
    let config = settings::parse(settings.map_or("{}", RawValue::get))
        .map_err(|cause| format!("cannot read the settings: {cause}"))?;
    Ok((request.into(), config))
}

impl From<Wire> for Request {
    fn from(wire: Wire) -> Self {
        let namespace = wire.namespace.filter(|namespace| !namespace.is_empty()).map(Text::from);
        let in_namespace = |tree: Option<Tree>| {
            let object = tree?.into_object()?;
            Some(Object { namespace: namespace.clone().or(object.namespace), ..object })
        };
        let (object, uid) = (in_namespace(wire.object), wire.uid.unwrap_or_default());
        let object_uid = object.as_ref().and_then(|object| text_at(&object.root, "metadata.uid"));
        let operation = match wire.operation.as_str() {
            "CREATE" if object_uid == Some(&uid) => Operation::Audit,
            "CREATE" => Operation::Create,
            "UPDATE" => Operation::Update,
            _ => Operation::Other,
        };
        let part =
            |key| wire.resource.as_ref().and_then(|Tree(resource)| text_at(resource, key)).unwrap_or("");
        let target = Target {
            group: part("group").into(),
            version: part("version").into(),
            resource: part("resource").into(),
            subresource: wire.sub_resource.unwrap_or_default(),
        };
        Self {
            uid,
            operation,
            target,
            user: wire.user_info.and_then(|user| user.username).unwrap_or_default(),
            dry_run: wire.dry_run == Some(true),
            object,
            old_object: in_namespace(wire.old_object).filter(|_| operation == Operation::Update),
        }
    }
}
