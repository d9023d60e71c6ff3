use crate::finding::declare_rule;

declare_rule! {
    /// A field is accepted and then has no effect.
    RULE = "ignored-field", Warning, OnRead
}
