use crate::finding::declare_rule;

declare_rule! {
    /// A load balancer cannot be made as it is described.
    RULE = "load-balancer-invalid", Error, OnRead
}
