use crate::finding::declare_rule;

declare_rule! {
    /// An update is accepted but never acted on.
    RULE = "ineffective-update", Warning, OnRead
}
