questions:
  - variable: admission.mode
    label: Mode
    tooltip: "`validate` denies new errors. `allocate` fills in ranges from a pool, and needs a mutating policy in protect mode."
    type: enum
    options: [validate, allocate]
    default: validate
    group: Settings
  - variable: admission.objectAlone
    label: Check each object alone
    tooltip: Read nothing from the cluster. A namespaced AdmissionPolicy needs this.
    type: boolean
    default: false
    group: Settings
  - variable: admission.denyWhilePaused
    label: Deny creates for a paused Cluster
    tooltip: Stops tenants from pausing a Cluster to get past the policy. `clusterctl move` then fails on old faults.
    type: boolean
    default: false
    group: Settings
  - variable: allowWaiverAnnotations
    label: Let objects waive rules
    tooltip: Honour annotations of the form waive.netfit.dev/RULE.
    type: boolean
    default: false
    group: Settings
  - variable: admission.policyServerUser
    label: policy-server's user
    tooltip: Its right to list a kind is checked first, since a forbidden list never returns.
    type: string
    default: system:serviceaccount:kubewarden:policy-server
    group: Settings
  - variable: waivers
    label: Waivers
    type: sequence[
    default: []
    group: Settings
    sequence_questions:
      - {variable: rule, label: Rule, type: string, default: subnet-outside-network, required: true}
      - {variable: reason, label: Reason, type: string, default: Known and accepted, required: true}
      - {variable: namespace, label: Namespace pattern, type: string, default: "*"}
      - {variable: name, label: Name pattern, type: string, default: "*"}
  - variable: reservedRanges
    label: Reserved ranges
    tooltip: Addresses in use elsewhere, such as a VPN or an office.
    type: sequence[
    default: []
    group: Addresses
    sequence_questions:
      - {variable: name, label: Name, type: string, default: vpn, required: true}
      - {variable: cidrs, label: Ranges, type: "array[", default: [172.16.0.0/20], required: true}
  - variable: routingDomains
    label: Routing domains
    tooltip: Clusters that can reach each other, and so must not overlap.
    type: sequence[
    default: []
    group: Addresses
    sequence_questions:
      - {variable: name, label: Name, type: string, default: production, required: true}
      - {variable: clusters, label: NAMESPACE/NAME patterns, type: "array[", default: ["prod-*/*"], required: true}
      - {variable: pods, label: Pod ranges are routed, type: boolean, default: false}
      - {variable: services, label: Service ranges are routed, type: boolean, default: false}
  - variable: pools
    label: Pools
    tooltip: Where allocated networks come from. Give both policies the same pools.
    type: sequence[
    default: []
    group: Addresses
    sequence_questions:
      - {variable: name, label: Name, type: string, default: default, required: true}
      - {variable: cidrs, label: Ranges, type: "array[", default: [10.128.0.0/9], required: true}
      - {variable: prefixLength, label: Prefix length of each network, type: int, default: 20, required: true}
