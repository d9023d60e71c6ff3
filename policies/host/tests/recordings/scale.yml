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
    type: Success
    payload: '{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachineDeployment","metadata":{"creationTimestamp":"2026-12-25T15:01:52Z","generation":3,"managedFields":[{"apiVersion":"cluster.x-k8s.io/v1beta2","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{"f:replicas":{}}},"manager":"kubectl","operation":"Update","subresource":"scale"},{"apiVersion":"cluster.x-k8s.io/v1beta2","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{".":{},"f:clusterName":{},"f:selector":{},"f:template":{".":{},"f:spec":{".":{},"f:bootstrap":{".":{},"f:dataSecretName":{}},"f:clusterName":{},"f:infrastructureRef":{".":{},"f:apiGroup":{},"f:kind":{},"f:name":{}}}}}},"manager":"kubectl-create","operation":"Update","time":"2026-12-25T15:01:52Z"}],"name":"alder","namespace":"one","resourceVersion":"407","uid":"8d3b5559-92bb-49ff-baab-a16e1e841ead"},"spec":{"clusterName":"alder","replicas":20,"template":{"spec":{"infrastructureRef":{"apiGroup":"infrastructure.cluster.x-k8s.io","kind":"AzureMachineTemplate","name":"alder"}}}}}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: cluster.x-k8s.io/v1beta2
    kind: Cluster
    name: alder
    namespace: one
    disable_cache: true
    field_masks:
    - spec.clusterNetwork
    - spec.controlPlaneEndpoint
    - spec.controlPlaneRef
    - spec.infrastructureRef
    - spec.paused
  response:
    type: Success
    payload: '{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"Cluster","metadata":{"creationTimestamp":"2026-12-25T15:01:51Z","generation":1,"managedFields":[{"apiVersion":"cluster.x-k8s.io/v1beta2","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{".":{},"f:clusterNetwork":{".":{},"f:pods":{".":{},"f:cidrBlocks":{}},"f:services":{".":{},"f:cidrBlocks":{}}},"f:controlPlaneRef":{".":{},"f:apiGroup":{},"f:kind":{},"f:name":{}},"f:infrastructureRef":{".":{},"f:apiGroup":{},"f:kind":{},"f:name":{}}}},"manager":"kubectl-create","operation":"Update","time":"2026-12-25T15:01:51Z"}],"name":"alder","namespace":"one","resourceVersion":"399","uid":"8da434aa-fece-48ec-b76a-c92dab0cbd7d"},"spec":{"clusterNetwork":{"pods":{"cidrBlocks":["192.168.0.0/16"]},"services":{"cidrBlocks":["172.20.0.0/16"]}},"controlPlaneRef":{"apiGroup":"controlplane.cluster.x-k8s.io","kind":"KubeadmControlPlane","name":"alder"},"infrastructureRef":{"apiGroup":"infrastructure.cluster.x-k8s.io","kind":"AzureCluster","name":"alder"}}}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    name: netfit-probe
    namespace: netfit-probe
    disable_cache: false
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
    message: Cannot find cluster.x-k8s.io/v1beta2/MachineDeployment named 'netfit-probe' inside of namespace 'Some("netfit-probe")'
- type: Exchange
  request: |
    !KubernetesListResourceAll
    api_version: cluster.x-k8s.io/v1beta2
    kind: MachineDeployment
    label_selector: null
    field_selector: null
    field_masks:
    - spec.clusterName
    - spec.failureDomains
    - spec.replicas
    - spec.rollout
    - spec.strategy
    - spec.template.spec.failureDomain
    - spec.template.spec.infrastructureRef
  response:
    type: Success
    payload: '{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachineDeploymentList","metadata":{},"items":[{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachineDeployment","metadata":{"annotations":{},"creationTimestamp":"2026-12-25T15:01:52Z","generation":3,"managedFields":[],"name":"alder","namespace":"one","resourceVersion":"407","uid":"8d3b5559-92bb-49ff-baab-a16e1e841ead"},"spec":{"clusterName":"alder","replicas":20,"template":{"spec":{"infrastructureRef":{"apiGroup":"infrastructure.cluster.x-k8s.io","kind":"AzureMachineTemplate","name":"alder"}}}}}]}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: cluster.x-k8s.io/v1beta2
    kind: MachinePool
    name: netfit-probe
    namespace: netfit-probe
    disable_cache: false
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
    message: Cannot find cluster.x-k8s.io/v1beta2/MachinePool named 'netfit-probe' inside of namespace 'Some("netfit-probe")'
- type: Exchange
  request: |
    !KubernetesListResourceAll
    api_version: cluster.x-k8s.io/v1beta2
    kind: MachinePool
    label_selector: null
    field_selector: null
    field_masks:
    - spec.clusterName
    - spec.failureDomains
    - spec.replicas
    - spec.rollout
    - spec.strategy
    - spec.template.spec.failureDomain
    - spec.template.spec.infrastructureRef
  response:
    type: Success
    payload: '{"apiVersion":"cluster.x-k8s.io/v1beta2","kind":"MachinePoolList","metadata":{},"items":[]}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureMachineTemplate
    name: alder
    namespace: one
    disable_cache: true
    field_masks:
    - spec
  response:
    type: Success
    payload: '{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureMachineTemplate","metadata":{"creationTimestamp":"2026-12-25T15:01:52Z","generation":1,"managedFields":[{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{".":{},"f:template":{".":{},"f:spec":{".":{},"f:identity":{},"f:osDisk":{".":{},"f:cachingType":{},"f:diskSizeGB":{},"f:osType":{}},"f:sshPublicKey":{},"f:vmSize":{}}}}},"manager":"kubectl-create","operation":"Update","time":"2026-12-25T15:01:52Z"}],"name":"alder","namespace":"one","resourceVersion":"403","uid":"197e79e9-2161-4127-8c70-8cfa5a7d7a63"},"spec":{"template":{"spec":{"identity":"None","osDisk":{"cachingType":"None","diskSizeGB":128,"osType":"Linux"},"sshPublicKey":"","vmSize":"Standard_D4s_v5"}}}}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: infrastructure.cluster.x-k8s.io/v1beta1
    kind: AzureCluster
    name: alder
    namespace: one
    disable_cache: true
    field_masks:
    - spec
    - status
  response:
    type: Success
    payload: '{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","kind":"AzureCluster","metadata":{"creationTimestamp":"2026-12-25T15:01:52Z","generation":1,"managedFields":[{"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta1","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{".":{},"f:controlPlaneEnabled":{},"f:identityRef":{},"f:location":{},"f:networkSpec":{".":{},"f:subnets":{".":{},"k:{\"name\":\"control-plane\"}":{".":{},"f:cidrBlocks":{},"f:name":{},"f:role":{}},"k:{\"name\":\"nodes\"}":{".":{},"f:cidrBlocks":{},"f:name":{},"f:role":{}}},"f:vnet":{".":{},"f:cidrBlocks":{},"f:name":{}}},"f:resourceGroup":{}}},"manager":"kubectl-create","operation":"Update","time":"2026-12-25T15:01:52Z"}],"name":"alder","namespace":"one","resourceVersion":"400","uid":"2d548c11-bcbe-4c1f-81b3-660c3a0b85f0"},"spec":{"controlPlaneEnabled":true,"identityRef":{"kind":"AzureClusterIdentity","name":"identity"},"location":"westeurope","networkSpec":{"subnets":[{"cidrBlocks":["10.16.0.0/26"],"name":"control-plane","role":"control-plane"},{"cidrBlocks":["10.16.0.64/26"],"name":"nodes","role":"node"}],"vnet":{"cidrBlocks":["10.16.0.0/22"],"name":"alder-vnet"}},"resourceGroup":"alder"}}'
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: controlplane.cluster.x-k8s.io/v1beta2
    kind: KubeadmControlPlane
    name: alder
    namespace: one
    disable_cache: true
    field_masks:
    - spec.kubeadmConfigSpec.clusterConfiguration
    - spec.machineTemplate
    - spec.replicas
    - spec.rollout
    - spec.rolloutStrategy
    - spec.version
  response:
    type: Success
    payload: '{"apiVersion":"controlplane.cluster.x-k8s.io/v1beta2","kind":"KubeadmControlPlane","metadata":{"creationTimestamp":"2026-12-25T15:01:52Z","generation":1,"managedFields":[{"apiVersion":"controlplane.cluster.x-k8s.io/v1beta2","fieldsType":"FieldsV1","fieldsV1":{"f:spec":{".":{},"f:machineTemplate":{".":{},"f:spec":{".":{},"f:infrastructureRef":{".":{},"f:apiGroup":{},"f:kind":{},"f:name":{}}}},"f:replicas":{},"f:version":{}}},"manager":"kubectl-create","operation":"Update","time":"2026-12-25T15:01:52Z"}],"name":"alder","namespace":"one","resourceVersion":"401","uid":"47d89846-35f8-489f-abcc-954e490681cd"},"spec":{"machineTemplate":{"spec":{"infrastructureRef":{"apiGroup":"infrastructure.cluster.x-k8s.io","kind":"AzureMachineTemplate","name":"alder"}}},"replicas":3,"version":"v1.33.2"}}'
