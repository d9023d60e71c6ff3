use crate::finding::declare_rule;

declare_rule! {
    /// A security rule is refused, or does not do what it says.
    RULE = "security-rule-invalid", Error, OnRead
}
