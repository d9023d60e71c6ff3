- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    name: alder
    namespace: one
    disable_cache: true
    field_masks:
    - spec.clusterName
    - spec.failureDomains
    - spec.replicas
    - spec.rollout
    - spec.strategy
    - spec.template.spec.failureDomain
    - spec.template.spec.infrastructureRef
  response:
    type: Error
    message: 'ApiError: machinedeployments.cluster.x-k8s.io "alder" is forbidden: User "system:serviceaccount:kubewarden:nobody" cannot get resource "machinedeployments" in API group "cluster.x-k8s.io" in the namespace "one": Forbidden (Status { status: Some(Failure), code: 403, message: "machinedeployments.cluster.x-k8s.io \"alder\" is forbidden: User \"system:serviceaccount:kubewarden:nobody\" cannot get resource \"machinedeployments\" in API group \"cluster.x-k8s.io\" in the namespace \"one\"", metadata: Some(ListMeta { continue_: None, remaining_item_count: None, resource_version: None, self_link: None }), reason: "Forbidden", details: Some(StatusDetails { name: "alder", group: "cluster.x-k8s.io", kind: "machinedeployments", uid: "", causes: [], retry_after_seconds: 0 }) })'
