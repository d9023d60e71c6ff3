//! The parts of an AdmissionRequest that the policy needs.

use netfit::config::Config;
use netfit::object::{Node, Object, Source, Text};

use crate::settings;
use crate::tree::{self, take, text_at};

/// Kubewarden denies a request whose evaluation takes over a second, so larger ones are not attempted.
const MOST_MEBIBYTES: usize = 2;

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
    pub subresource: Text,
}

#[derive(Debug)]
pub struct Request {
    pub uid: Text,
    pub operation: Operation,
    pub target: Target,
    pub user: Text,
    pub dry_run: bool,
    pub object: Option<Object>,
    pub old_object: Option<Object>,
}

pub fn parse(payload: &[u8]) -> Result<(Request, Config), String> {
    if payload.len() > MOST_MEBIBYTES << 20 {
        return Err(format!("the request is over {MOST_MEBIBYTES} MiB"));
    }
    let mut payload =
        tree::parse_bytes(payload).map_err(|cause| format!("cannot read the request: {cause}"))?;
    let config = settings::read(&take(&mut payload, "settings"))
        .map_err(|cause| format!("cannot read the settings: {cause}"))?;
    Ok((
        Request::read(take(&mut payload, "request"))
            .ok_or("cannot read the request: it names no operation")?,
        config,
    ))
}

impl Request {
    fn read(mut request: Node) -> Option<Self> {
        let (object, old_object) = (take(&mut request, "object"), take(&mut request, "oldObject"));
        let text = |path| text_at(&request, path).unwrap_or_default();
        let operation = match request.child("operation")?.as_str()? {
            "CREATE" if text_at(&object, "metadata.uid") == Some(text("uid")) => Operation::Audit,
            "CREATE" => Operation::Create,
            "UPDATE" => Operation::Update,
            "DELETE" | "CONNECT" => Operation::Other,
            _ => return None,
        };
        let in_namespace = |root| {
            let mut object = Object::new(root, Source::default())?;
            object.namespace = text_at(&request, "namespace").map(Text::from).or(object.namespace);
            Some(object)
        };
        Some(Self {
            uid: text("uid").into(),
            operation,
            target: Target {
                group: text("resource.group").into(),
                version: text("resource.version").into(),
                resource: text("resource.resource").into(),
                subresource: text("subResource").into(),
            },
            user: text("userInfo.username").into(),
            dry_run: text("dryRun") == "true",
            object: in_namespace(object),
            old_object: in_namespace(old_object).filter(|_| operation == Operation::Update),
        })
    }
}
