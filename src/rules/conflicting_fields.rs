use crate::finding::declare_rule;

declare_rule! {
    /// Two fields are set that exclude each other.
    RULE = "conflicting-fields", Error, OnRead
}
