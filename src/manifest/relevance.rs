//! What can matter to a check, judged before anything is built.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::lines::{after, before, line_end, lines, slice};
use crate::object::{Object, split_api_version};
use crate::providers::{self, CONTROL_PLANE, INFRASTRUCTURE, Role, kind_of, near_miss};

const CLUSTER_API: &str = "cluster.x-k8s.io";
pub const FLUX_KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";
pub const FLUX_HELM: &str = "helm.toolkit.fluxcd.io";
pub const FLUX_SOURCE: &str = "source.toolkit.fluxcd.io";
pub const ARGO_CD: &str = "argoproj.io";

pub fn looks_like_manifests(text: &str) -> bool {
    // Azure's deployment templates have an `apiVersion` too, which is a date.
    let is_kubernetes = |at: usize| {
        let value = after(text, at + "apiVersion".len()).trim_start_matches(['"', '\'', ' ']);
        let value = value.strip_prefix(':').map(|value| value.trim_start_matches(['"', '\'', ' ']));
        value.is_some_and(|value| !value.starts_with("20"))
    };
    memchr::memmem::find_iter(text.as_bytes(), "apiVersion").any(is_kubernetes)
        || text.starts_with("kind:")
        || text.contains("\nkind:")
}

/// Whether the text is a manifest in UTF-16 or UTF-32 that was decoded as UTF-8.
pub fn is_wide(text: &str) -> bool {
    text.bytes().take(16).any(|byte| byte == 0) && looks_like_manifests(&text.replace('\0', ""))
}

/// Whether a check may read such an object, if only because another refers to it.
pub fn is_kept(group: &str, version: &str, kind: &str) -> bool {
    group.ends_with(CLUSTER_API)
        || matches!((group, kind), ("", "Secret" | "ConfigMap"))
        || kind_of(group, kind).is_some()
        || (!is_carrier(group, kind) && near_miss(group, Some(version), kind).is_some())
}

pub fn is_checked(object: &Object) -> bool {
    is_kept(&object.group, &object.version, &object.kind)
}

/// Kinds that install a chart or a template which netfit does not render.
pub const OPAQUE_CARRIERS: [(&str, &str); 7] = [
    ("application.giantswarm.io", "App"),
    ("k0rdent.mirantis.com", "ClusterDeployment"),
    ("hive.openshift.io", "ClusterDeployment"),
    ("helm.cattle.io", "HelmChart"),
    ("helm.crossplane.io", "Release"),
    ("fleet.cattle.io", "HelmOp"),
    ("fluxcd.controlplane.io", "ResourceSet"),
];

/// Whether such an object deploys others, or says where they come from. Builds read it, and no check does.
pub fn is_carrier(group: &str, kind: &str) -> bool {
    OPAQUE_CARRIERS.contains(&(group, kind))
        || matches!(
            (group, kind),
            (FLUX_KUSTOMIZE, "Kustomization")
                | (FLUX_HELM, "HelmRelease")
                | (FLUX_SOURCE, _)
                | (ARGO_CD, "Application" | "ApplicationSet")
        )
}

/// The `apiVersion`'s group and the kind that an object nearly has. It would deploy nothing, and do so unseen.
pub fn misspelt_carrier(group: &str, kind: &str) -> Option<(&'static str, &'static str)> {
    const DEPLOYERS: [(&str, &str); 4] = [
        (FLUX_KUSTOMIZE, "Kustomization"),
        (FLUX_HELM, "HelmRelease"),
        (ARGO_CD, "ApplicationSet"),
        (ARGO_CD, "Application"),
    ];
    let is_near = |written: &str, known: &str| {
        written.len().abs_diff(known.len()) <= 2
            && strsim::levenshtein(&written.to_lowercase(), &known.to_lowercase()) <= 2
    };
    if group.ends_with(CLUSTER_API) || is_carrier(group, kind) {
        return None;
    }
    // No real kind has a letter beyond ASCII, such as the full-width ones that an input method types.
    DEPLOYERS.into_iter().find(|(known_group, known_kind)| {
        is_near(group, known_group) && (!kind.is_ascii() || is_near(kind, known_kind))
    })
}

/// A file that holds none of these words holds no carrier.
pub fn carrier_groups() -> impl Iterator<Item = &'static str> {
    [FLUX_KUSTOMIZE, FLUX_HELM, FLUX_SOURCE, ARGO_CD]
        .into_iter()
        .chain(OPAQUE_CARRIERS.map(|(group, _)| group))
}

pub fn mentions_carrier(text: &str) -> bool {
    static GROUPS: LazyLock<Vec<Finder>> = LazyLock::new(|| carrier_groups().map(Finder::new).collect());
    GROUPS.iter().any(|group| group.find(text.as_bytes()).is_some())
}

/// Whether passing over any object of this kind would leave part of a network unchecked.
pub fn is_subject(group: &str, kind: &str) -> bool {
    match kind_of(group, kind) {
        Some((_, known)) => match known.role {
            Role::AddonIf(..) => false,
            Role::Support => group.ends_with(CLUSTER_API),
            _ => true,
        },
        None => [INFRASTRUCTURE, CONTROL_PLANE].contains(&group) && !kind.contains("Remediation"),
    }
}

/// A document's `apiVersion` and `kind`, as far as its lines show them.
#[derive(Debug, Default)]
pub struct Header<'a> {
    pub api_version: Option<&'a str>,
    pub kind: Option<&'a str>,
}

impl<'a> Header<'a> {
    /// Takes only keys at the very start of a line, which cannot be part of anything else.
    pub fn at_margin(text: &'a str) -> Self {
        let find = |key: &str| {
            let later_lines = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
            let at = [0].into_iter().chain(later_lines).find(|at| after(text, *at).starts_with(key))?;
            Some(bare(slice(text, at + key.len()..line_end(text, at))))
        };
        Self { api_version: find("apiVersion:"), kind: find("kind:") }
    }

    /// Whether the header is plain to read, and names something that no check reads.
    pub fn rules_out(&self) -> bool {
        let (Some(api_version), Some(kind)) = (self.api_version, self.kind) else { return false };
        let (group, version) = split_api_version(api_version);
        is_literal(api_version)
            && is_literal(kind)
            && !kind.ends_with("List")
            && !is_carrier(group, kind)
            && misspelt_carrier(group, kind).is_none()
            && !is_kept(group, version, kind)
    }

    /// The same as [`is_subject`] where either half may be missing or a placeholder.
    pub fn may_be_subject(&self) -> bool {
        let group = self.api_version.map(|text| split_api_version(text).0).filter(|group| is_literal(group));
        match (group, self.kind.filter(|kind| is_literal(kind))) {
            (Some(group), Some(kind)) => is_subject(group, kind),
            (Some(group), None) => group.ends_with(CLUSTER_API),
            (None, Some(kind)) if !self.api_version.is_some_and(is_literal) => {
                let mut known = providers::all_kinds();
                known.any(|known| kind_of(known.group, kind).is_some() && is_subject(known.group, kind))
            }
            (None, _) => false,
        }
    }
}

/// The offset and name of the first kind in a template that is worth telling the user about.
pub fn subject_in_template(text: &str) -> Option<(usize, &str)> {
    let values = |key: &'static str| {
        lines(text).filter_map(move |line| {
            let entry = line.content.trim_start_matches(['-', ' ', '"']);
            let value = entry.strip_prefix(key)?.trim_start_matches('"').strip_prefix(':')?;
            Some((line.indent + line.content.len() - entry.len(), line.start, bare(value)))
        })
    };
    let is_list = values("kind").any(|(indent, _, kind)| indent == 0 && kind.ends_with("List"));
    let top = values("kind").map(|(indent, ..)| indent).filter(|indent| !is_list || *indent > 0).min()?;
    let mut api_versions: Vec<_> =
        values("apiVersion").filter(|(indent, ..)| *indent == top).map(|(.., value)| Some(value)).collect();
    api_versions.sort_unstable();
    api_versions.dedup();
    api_versions.truncate(MOST_API_VERSIONS);
    // A values file may name a kind, but only a manifest does so at the margin without an apiVersion.
    api_versions.extend((api_versions.is_empty() && top == 0).then_some(None));
    let is_wanted = |kind| {
        api_versions
            .iter()
            .any(|api_version| Header { api_version: *api_version, kind: Some(kind) }.may_be_subject())
    };
    let (_, offset, kind) = values("kind").find(|(indent, _, kind)| *indent == top && is_wanted(kind))?;
    Some((offset, if is_literal(kind) { kind } else { "object" }))
}

/// A template's branches may each name one.
const MOST_API_VERSIONS: usize = 16;

fn bare(value: &str) -> &str {
    let comment = value.as_bytes().windows(2).position(|pair| pair == b" #");
    before(value, comment.unwrap_or(value.len())).trim_matches([' ', '\t', '"', '\'', ','])
}

fn is_literal(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./-".contains(&byte))
}
