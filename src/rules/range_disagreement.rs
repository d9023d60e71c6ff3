use crate::finding::declare_rule;

declare_rule! {
    /// Two places give different ranges for the same thing.
    RULE = "range-disagreement", Warning, OnRead
}
