use crate::finding::declare_rule;

declare_rule! {
    /// Things that must share a zone or region do not.
    RULE = "zone-mismatch", Error, OnRead
}
