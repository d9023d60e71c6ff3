use crate::finding::declare_rule;

declare_rule! {
    /// A name or id refers to nothing.
    RULE = "unresolved-reference", Error, OnRead
}
