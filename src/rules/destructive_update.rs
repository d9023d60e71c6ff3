use crate::finding::declare_rule;

declare_rule! {
    /// An update is accepted, and deletes or strands something.
    RULE = "destructive-update", Warning, OnRead
}
