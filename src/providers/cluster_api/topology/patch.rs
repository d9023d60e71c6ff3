//! Applies a class's patches to one template. What a patch may touch, but cannot be worked out, is unknown.

use super::template::render;
use super::variables::Variables;
use crate::config::matches;
use crate::finding::Gap;
use crate::object::{Node, Object, Trust, Value, split_api_version};
use crate::reader::Reader;

#[derive(Clone, Copy, Debug)]
pub enum Target<'a> {
    Infrastructure,
    ControlPlane,
    /// The selector's key, and the name of the workers' class.
    Workers(&'static str, &'a str),
}

pub struct Patcher<'a> {
    patches: &'a [Node],
    /// Set if there may be patches that are not in sight.
    hidden: Option<Node>,
}

/// A stand-in that blames `cause`.
pub fn unknown(cause: &Node) -> Node {
    match cause.trust {
        Trust::Unknown(_) => cause.clone(),
        _ => Node { trust: Trust::Unknown(Gap::UnappliedPatch), id: cause.id, ..Node::default() },
    }
}

fn text<'a>(node: &'a Node, key: &str) -> &'a str {
    node.at(key).and_then(Node::as_str).unwrap_or_default()
}

fn items<'a>(node: &'a Node, key: &str) -> &'a [Node] {
    node.at(key).map_or(&[], Node::items)
}

impl<'a> Patcher<'a> {
    pub fn new(class: &Reader<'a>) -> Self {
        let patches = class.spec().get("patches");
        let cause = || unknown(patches.node().unwrap_or(&class.object.root));
        Self {
            patches: patches.node().map_or(&[], Node::items),
            hidden: (!patches.is_complete()).then(cause),
        }
    }

    pub fn apply(&self, template: &Object, target: Target, variables: &Variables) -> Object {
        let mut patched = template.clone();
        for patch in self.patches {
            let doubt = match enabled(patch, variables) {
                Ok(true) => None,
                Ok(false) => continue,
                Err(cause) => Some(cause),
            };
            if patch.child("definitions").is_none() {
                set(
                    &mut patched.root,
                    "/spec/template/spec",
                    unknown(patch.child("external").unwrap_or(patch)),
                    false,
                );
            }
            let definitions = items(patch, "definitions").iter().filter(|one| selects(one, template, target));
            for operation in definitions.flat_map(|definition| items(definition, "jsonPatches")) {
                apply_operation(&mut patched.root, operation, variables, doubt.as_ref());
            }
        }
        if let Some(cause) = &self.hidden {
            set(&mut patched.root, "/spec/template/spec", cause.clone(), false);
        }
        patched
    }
}

fn enabled(patch: &Node, variables: &Variables) -> Result<bool, Node> {
    let Some(condition) = patch.child("enabledIf").filter(|node| node.as_str() != Some("")) else {
        return Ok(true);
    };
    Ok(matches!(render(condition, variables, true)?.value, Value::Bool(true)))
}

fn selects(definition: &Node, template: &Object, target: Target) -> bool {
    let is_kind = template
        .is(split_api_version(text(definition, "selector.apiVersion")).0, text(definition, "selector.kind"));
    let Some(resources) = definition.at("selector.matchResources").filter(|_| is_kind) else { return false };
    match target {
        Target::Infrastructure => text(resources, "infrastructureCluster") == "true",
        Target::ControlPlane => text(resources, "controlPlane") == "true",
        Target::Workers(key, class) => {
            let names = resources.child(key).map_or(&[][..], |selector| items(selector, "names"));
            names.iter().filter_map(Node::as_str).any(|pattern| matches(pattern, class))
        }
    }
}

fn apply_operation(root: &mut Node, operation: &Node, variables: &Variables, doubt: Option<&Node>) {
    let (verb, pointer) = (text(operation, "op"), text(operation, "path"));
    let (parent, last) = pointer.rsplit_once('/').unwrap_or_default();
    let into_list = verb == "add" && matches!(last, "-" | "0");
    match doubt {
        Some(_) if into_list => {
            if let Some(list) = descend(root, parent).filter(|list| !matches!(list.trust, Trust::Unknown(_)))
            {
                list.trust = Trust::Open(Gap::UnappliedPatch);
            }
        }
        Some(cause) => set(root, pointer, cause.clone(), false),
        None if verb == "remove" => {
            drop(descend(root, parent).and_then(|node| node.remove_child(&unescape(last))))
        }
        None => set(root, pointer, value(operation, variables), into_list),
    }
}

fn value(operation: &Node, variables: &Variables) -> Node {
    if let Some(name) = operation.at("valueFrom.variable") {
        let blame =
            |deepest: &Node| unknown(if matches!(deepest.trust, Trust::Unknown(_)) { deepest } else { name });
        return variables.find(name.as_str().unwrap_or_default()).map_or_else(blame, Node::clone);
    }
    match operation.at("valueFrom.template") {
        Some(template) => render(template, variables, false).unwrap_or_else(|cause| cause),
        None => operation.child("value").cloned().unwrap_or_else(|| unknown(operation)),
    }
}

fn unescape(step: &str) -> String {
    step.replace("~1", "/").replace("~0", "~")
}

/// Missing parents are made, as the template's own defaulting may have done.
fn descend<'a>(root: &'a mut Node, pointer: &str) -> Option<&'a mut Node> {
    pointer.split('/').skip(1).try_fold(root, |node, step| match node.trust {
        Trust::Unknown(_) => None,
        _ => node.child_or_insert(&unescape(step), step == "0"),
    })
}

fn set(root: &mut Node, pointer: &str, value: Node, into_list: bool) {
    let Some((parent, last)) = pointer.rsplit_once('/').filter(|_| into_list) else {
        descend(root, pointer).into_iter().for_each(|slot| *slot = value.clone());
        return;
    };
    let Some(list) = descend(root, parent).filter(|list| !matches!(list.trust, Trust::Unknown(_))) else {
        return;
    };
    let mut items = list.items().to_vec();
    items.insert(if last == "0" { 0 } else { items.len() }, value);
    list.value = Value::List(items);
}
