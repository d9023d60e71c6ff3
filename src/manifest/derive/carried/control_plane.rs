//! Opens what a control plane puts on its machines: files, a machine configuration, or a list of charts.

use super::opener::{Opener, decoded, gap_of, unknown_on};
use crate::manifest::derive::nodes::{children, is_unknown, text};
use crate::manifest::limits::Limit;
use crate::object::{Gap, Node, Object, Value, Wrapping};
use crate::providers::Cargo;

/// Whether any of these fields is written, or lies in a placeholder. Opening a control plane takes a copy of it.
pub fn is_loaded(control_plane: &Object, cargo: &[Cargo]) -> bool {
    let root = &control_plane.root;
    cargo.iter().map(field_of).any(|field| root.at(&field).or(unknown_on(root, &field)).is_some())
}

fn field_of(cargo: &Cargo) -> String {
    let (Cargo::Files(path, _) | Cargo::Charts(path) | Cargo::MachineConfig(path, _)) = cargo;
    format!("spec.{path}")
}

impl Opener<'_> {
    pub fn control_plane(&mut self, cargo: &[Cargo]) -> Result<(), Limit> {
        let root = &self.carrier.root;
        for item in cargo {
            let field = field_of(item);
            let unknown = unknown_on(root, &field);
            if let Cargo::MachineConfig(_, kind) = item {
                let Some(written) = unknown.or(root.at(&field)) else { continue };
                self.machine_config(kind, written, &field)?;
                continue;
            }
            if let Some(node) = unknown {
                self.unknown(node, &field);
            }
            for (position, entry) in root.at(&field).map_or(&[][..], Node::items).iter().enumerate() {
                let field = format!("{field}[{position}]");
                match item {
                    _ if is_unknown(entry) => self.unknown(entry, &field),
                    Cargo::Files(_, settings) => self.file(entry, &format!("{field}.content"), *settings)?,
                    _ => self.chart(entry, ["chartname", "values"], false, &format!("{field}.values"))?,
                }
            }
        }
        Ok(())
    }

    /// `settings` is the kind that reads the distribution's own `config.yaml` and its drop-ins.
    fn file(&mut self, entry: &Node, field: &str, settings: Option<&str>) -> Result<(), Limit> {
        let path = text(entry, "path");
        let is_applied = path.contains("/manifests/");
        let settings =
            settings.filter(|_| path.starts_with("/etc/rancher/") && path.contains("/config.yaml"));
        let content = match (entry.child("content"), text(entry, "encoding")) {
            (Some(content), "") => Some(content.clone()),
            (Some(content), "base64") => decoded(content),
            _ => None,
        };
        match (content, settings) {
            (Some(content), Some(kind)) => {
                let wrapping = Wrapping::new(self.carrier, field);
                self.add_settings(kind, self.tree(&content)?, &content, wrapping);
            }
            (Some(content), None) => self.manifests(&content, field, is_applied)?,
            (None, _) if is_applied || settings.is_some() => {
                let gap = entry.child("content").and_then(gap_of).unwrap_or(Gap::EncryptedValue);
                let cause = entry.child("path").unwrap_or(entry);
                self.unread(cause, field, gap, "is compressed, or comes from another object");
            }
            (None, _) => {}
        }
        Ok(())
    }

    /// The settings keep their shape, but each text of YAML in them becomes the list of its documents.
    fn machine_config(&mut self, kind: &str, written: &Node, field: &str) -> Result<(), Limit> {
        let mut settings = written.clone();
        let mut open = |node: &mut Node| {
            let documents = self.documents(node)?;
            *node = Node { value: Value::List(documents), trust: Default::default(), ..node.clone() };
            Ok(())
        };
        settings.child_mut("data").into_iter().try_for_each(&mut open)?;
        if let Some(Node { value: Value::List(patches), .. }) = settings.child_mut("strategicPatches") {
            patches.iter_mut().try_for_each(&mut open)?;
        }
        self.inline_manifests(&settings, field)?;
        let wrapping = Wrapping { is_tree: true, ..Wrapping::new(self.carrier, field) };
        self.add_settings(kind, settings, written, wrapping);
        Ok(())
    }

    fn inline_manifests(&mut self, node: &Node, field: &str) -> Result<(), Limit> {
        let key = if text(node, "kind") == "KubeInlineManifestConfig" { "manifest" } else { "contents" };
        match node.child(key).filter(|_| node.child("name").is_some()) {
            Some(manifests) => self.manifests(manifests, field, true),
            None => children(node).try_for_each(|child| self.inline_manifests(child, field)),
        }
    }
}
