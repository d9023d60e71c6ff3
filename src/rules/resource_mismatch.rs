use crate::finding::declare_rule;

declare_rule! {
    /// A resource exists, but is not as the manifests need it.
    RULE = "resource-mismatch", Error, OnRead
}
