use crate::finding::declare_rule;

declare_rule! {
    /// A name or filter matches several resources where one is needed.
    RULE = "ambiguous-match", Error, OnRead
}
