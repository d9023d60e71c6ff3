use crate::finding::declare_rule;

declare_rule! {
    /// A name that must be unique is used twice.
    RULE = "duplicate-entry", Error, OnRead
}
