use crate::finding::declare_rule;

declare_rule! {
    /// A value is not one that its field allows.
    RULE = "invalid-value", Error, OnRead
}
