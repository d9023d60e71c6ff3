//! Marks what a patch would change as unknown. Nothing is ever applied: that is kustomize's job.

use crate::finding::Gap;
use crate::manifest::objects::child_mut;
use crate::manifest::relevance::Header;
use crate::object::{Node, Object, Span, Standing, Text, Trust, Value, split_api_version};

const GAP: Gap = Gap::UnappliedPatch;

#[derive(Debug)]
pub struct Patch {
    pub target: Selector,
    pub change: Change,
    pub file: u32,
    pub span: Span,
}

#[derive(Debug)]
pub enum Change {
    Merge(Node),
    /// RFC 6902.
    Operations(Vec<Node>),
    /// The dotted paths that a replacement writes to.
    Fields(Vec<Text>),
    Unreadable,
}

/// What is left out matches anything. So do patterns and label selectors, which errs on the safe side.
#[derive(Debug, Default)]
pub struct Selector {
    pub group: Option<Text>,
    pub kind: Option<Text>,
    pub name: Option<Text>,
}

impl Selector {
    pub fn from_target(target: &Node) -> Self {
        let text = |key| target.child(key).and_then(Node::as_str);
        Self::new(text("group"), text("kind"), text("name"))
    }

    pub fn from_object(object: &Node) -> Self {
        let text = |path| object.at(path).and_then(Node::as_str);
        Self::new(text("apiVersion").map(|it| split_api_version(it).0), text("kind"), text("metadata.name"))
    }

    fn new(group: Option<&str>, kind: Option<&str>, name: Option<&str>) -> Self {
        let is_plain =
            |text: &&str| !text.is_empty() && !text.contains(['*', '|', '(', '[', '+', '?', '^', '$', '\\']);
        let [group, kind] = [group, kind].map(|text| text.filter(is_plain).map(Text::from));
        Self { group, kind, name: name.map(Text::from) }
    }

    pub fn admits(&self, object: &Object) -> bool {
        self.group.as_ref().is_none_or(|group| *group == object.group)
            && self.kind.as_ref().is_none_or(|kind| *kind == object.kind)
    }

    pub fn may_be_subject(&self) -> bool {
        let api_version = self.group.as_ref().map(|group| format!("{group}/v1"));
        self.kind.is_some()
            && Header { api_version: api_version.as_deref(), kind: self.kind.as_deref() }.may_be_subject()
    }
}

impl Patch {
    pub fn unreadable(file: u32, span: Span) -> Self {
        Self { target: Selector::default(), change: Change::Unreadable, file, span }
    }

    pub fn is_readable(&self) -> bool {
        !matches!(self.change, Change::Unreadable)
    }

    pub fn changes_spec(&self) -> bool {
        match &self.change {
            Change::Merge(patch) => patch.child("spec").is_some(),
            Change::Operations(operations) => operations
                .iter()
                .filter_map(|it| it.child("path")?.as_str())
                .any(|path| path.starts_with("/spec")),
            Change::Fields(paths) => paths.iter().any(|path| path.starts_with("spec")),
            Change::Unreadable => true,
        }
    }

    pub fn mark(&self, object: &mut Object) {
        match &self.change {
            Change::Merge(patch) if patch.child("$patch").is_some() => mark_fragment(object),
            // Kustomize knows the merge keys of Kubernetes' own kinds alone. Other lists are replaced.
            Change::Merge(patch) => merge(&mut object.root, patch, !object.group.contains('.'), 0),
            Change::Operations(operations) => operations.iter().for_each(|it| operate(object, it)),
            Change::Fields(paths) => {
                paths.iter().for_each(|path| forget_at(&mut object.root, &field_steps(path), false))
            }
            Change::Unreadable => mark_fragment(object),
        }
    }
}

/// For an object of which anything may be replaced, and to which anything may be added.
pub fn mark_fragment(object: &mut Object) {
    object.standing = Standing::Provisional;
    let Some(spec) = slot(&mut object.root, "spec") else { return };
    spec.walk_mut(&mut |node| match node.value {
        Value::Map(_) | Value::List(_) => node.trust = Trust::Open(GAP),
        Value::Null => forget(node),
        _ => {}
    });
}

fn forget(node: &mut Node) {
    node.value = Value::Null;
    node.trust = Trust::Unknown(GAP);
}

/// A map's child, which is added as null if it is missing.
fn slot<'a>(map: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    let is_missing = map.child(key).is_none();
    if let (Value::Map(entries), true) = (&mut map.value, is_missing) {
        entries.push((key.into(), Node { span: map.span, ..Node::default() }));
    }
    child_mut(map, key)
}

fn merge(base: &mut Node, patch: &Node, merges_lists: bool, depth: usize) {
    if base.as_str().is_some() && base.as_str() == patch.as_str() {
        return;
    }
    let is_whole = patch.trust == Trust::Written && patch.child("$patch").is_none();
    match (&mut base.value, &patch.value) {
        (Value::Map(_), Value::Map(entries)) if is_whole || depth == 0 => {
            let selects = |key: &str| depth == 0 && matches!(key, "apiVersion" | "kind");
            for (key, change) in entries.iter().filter(|(key, _)| !selects(key)) {
                match (key.as_str(), slot(base, key)) {
                    ("metadata", Some(metadata)) if depth == 0 => merge_metadata(metadata, change),
                    (_, Some(child)) => merge(child, change, merges_lists, depth + 1),
                    (_, None) => {}
                }
            }
        }
        (Value::List(items), Value::List(changes))
            if merges_lists && changes.iter().all(|it| name(it).is_some()) =>
        {
            for change in changes {
                match items.iter_mut().find(|item| name(item) == name(change)) {
                    Some(item) => merge(item, change, merges_lists, depth + 1),
                    None => base.trust = Trust::Open(GAP),
                }
            }
        }
        _ => forget(base),
    }
}

/// The name and namespace in a patch only say what it is for.
fn merge_metadata(metadata: &mut Node, patch: &Node) {
    for section in ["labels", "annotations"] {
        for (key, change) in patch.child(section).map_or(&[][..], Node::entries) {
            if metadata.child(section).and_then(|it| it.child(key)).and_then(Node::as_str) != change.as_str()
            {
                forget_at(metadata, &[section.into(), key.clone()], false);
            }
        }
    }
}

fn name(item: &Node) -> Option<&str> {
    item.child("name")?.as_str()
}

fn operate(object: &mut Object, operation: &Node) {
    let text = |key| operation.child(key).filter(|node| !matches!(node.trust, Trust::Unknown(_)))?.as_str();
    let steps = |pointer: &str| -> Vec<Text> {
        pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~").into()).collect()
    };
    match (text("op"), text("path").filter(|path| path.len() > 1)) {
        (Some("test"), _) => {}
        (Some(verb), Some(path)) => {
            forget_at(&mut object.root, &steps(path), verb != "replace");
            if let Some(from) = text("from").filter(|_| verb == "move") {
                forget_at(&mut object.root, &steps(from), true);
            }
        }
        _ => mark_fragment(object),
    }
}

/// `spec.subnets.[name=a.b].cidr`, split at the dots outside brackets.
fn field_steps(path: &str) -> Vec<Text> {
    let mut in_brackets = false;
    let is_separator = |sign| {
        in_brackets = sign == '[' || in_brackets && sign != ']';
        sign == '.' && !in_brackets
    };
    path.split(is_separator)
        .filter(|step| !step.is_empty())
        .map(|step| step.trim_matches(['[', ']']).into())
        .collect()
}

/// `shifts` says that a list which the last step indexes gains or loses an item there.
fn forget_at(node: &mut Node, steps: &[Text], shifts: bool) {
    let Some((step, rest)) = steps.split_first() else { return forget(node) };
    // A patch that adds one annotation says nothing about the others.
    if let (Value::Map(_), "labels" | "annotations", [_]) = (&node.value, step.as_str(), rest)
        && let Some(section) =
            slot(node, step).filter(|it| it.trust == Trust::Written && it.entries().is_empty())
    {
        section.value = Value::Map(Vec::new());
    }
    match (&mut node.value, step.parse::<usize>()) {
        (Value::Map(_), _) => slot(node, step).into_iter().for_each(|child| forget_at(child, rest, shifts)),
        (Value::List(_), _) if step == "-" => node.trust = Trust::Open(GAP),
        (Value::List(items), Ok(index)) if !(shifts && rest.is_empty()) => match items.get_mut(index) {
            Some(item) => forget_at(item, rest, shifts),
            None => node.trust = Trust::Open(GAP),
        },
        (Value::List(items), Err(_)) => {
            let is_chosen = |item: &&mut Node| match step.split_once('=') {
                Some((key, value)) => item.child(key).and_then(Node::as_str).is_none_or(|text| text == value),
                None => true,
            };
            let chosen = items.iter_mut().filter(is_chosen).map(|item| forget_at(item, rest, shifts)).count();
            if chosen == 0 {
                node.trust = Trust::Open(GAP);
            }
        }
        _ => forget(node),
    }
}
