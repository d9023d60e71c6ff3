use crate::finding::declare_rule;

declare_rule! {
    /// A file is not valid YAML or JSON.
    RULE = "malformed-yaml", Error, OnRead
}
