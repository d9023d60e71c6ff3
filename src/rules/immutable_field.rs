use crate::finding::declare_rule;

declare_rule! {
    /// An update changes a field that cannot change.
    RULE = "immutable-field", Error, OnRead
}
