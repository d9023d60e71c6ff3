use crate::finding::declare_rule;

declare_rule! {
    /// A field that the network needs is left out.
    RULE = "missing-field", Error, OnRead
}
