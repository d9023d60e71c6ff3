annotations:
  io.artifacthub.displayName: netfit
  io.artifacthub.keywords: cluster-api, network, cidr, subnet, ipam
  io.artifacthub.resources: Cluster, MachineDeployment, MachinePool, KubeadmControlPlane
  io.kubewarden.policy.title: netfit
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Checks the networks of Cluster API clusters, and allocates their ranges from pools
  io.kubewarden.policy.ociUrl: registry.example.com/netfit-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: medium
# Only with `admission.mode: allocate`, which deploy/allocate.yaml declares for itself.
mutating: false
backgroundAudit: true
executionMode: kubewarden-wapc
hostCapabilities:
  - kubernetes/can_i
  - kubernetes/get_resource
  - kubernetes/list_resources_all
rules:
  # generated: admission rules
  - apiGroups: [cilium.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - ciliumloadbalancerippools
  - apiGroups: [cluster.x-k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - clusters
      - machinedeployments
      - machinedeployments/scale
      - machinepools
      - machinepools/scale
      - machinesets
      - machinesets/scale
      - machines
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - kubeadmcontrolplanes
      - kubeadmcontrolplanetemplates
      - kubeadmcontrolplanes/scale
      - awsmanagedcontrolplanes
      - awsmanagedcontrolplanetemplates
      - rosacontrolplanes
      - rosacontrolplanetemplates
      - taloscontrolplanes
      - taloscontrolplanetemplates
      - taloscontrolplanes/scale
      - rke2controlplanes
      - rke2controlplanetemplates
      - rke2controlplanes/scale
      - kthreescontrolplanes
      - kthreescontrolplanetemplates
      - kthreescontrolplanes/scale
      - k0scontrolplanes
      - k0scontrolplanetemplates
      - k0scontrolplanes/scale
      - k0smotroncontrolplanes
      - k0smotroncontrolplanetemplates
      - kamajicontrolplanes
      - kamajicontrolplanetemplates
  - apiGroups: [crd.projectcalico.org]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - ippools
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - azureclusters
      - azureclustertemplates
      - azuremachines
      - azuremachinetemplates
      - azuremachinepools
      - azuremachinepooltemplates
      - azuremanagedclusters
      - azuremanagedclustertemplates
      - azuremanagedcontrolplanes
      - azuremanagedcontrolplanetemplates
      - azuremanagedmachinepools
      - azuremanagedmachinepooltemplates
      - azureasomanagedclusters
      - azureasomanagedclustertemplates
      - azureasomanagedcontrolplanes
      - azureasomanagedcontrolplanetemplates
      - azureasomanagedmachinepools
      - azureasomanagedmachinepooltemplates
      - hetznerclusters
      - hetznerclustertemplates
      - hcloudmachines
      - hcloudmachinetemplates
      - hetznerbaremetalmachines
      - hetznerbaremetalmachinetemplates
      - openstackclusters
      - openstackclustertemplates
      - openstackmachines
      - openstackmachinetemplates
      - openstackfloatingippools
      - ibmpowervsclusters
      - ibmpowervsclustertemplates
      - ibmpowervsmachines
      - ibmpowervsmachinetemplates
      - ibmvpcclusters
      - ibmvpcclustertemplates
      - ibmvpcmachines
      - ibmvpcmachinetemplates
      - awsclusters
      - awsclustertemplates
      - awsmanagedclusters
      - awsmanagedclustertemplates
      - rosaclusters
      - rosaclustertemplates
      - rosanetworks
      - awsmachines
      - awsmachinetemplates
      - awsmachinepools
      - awsmachinepooltemplates
      - awsmanagedmachinepools
      - awsmanagedmachinepooltemplates
      - rosamachinepools
      - rosamachinepooltemplates
      - awsfargateprofiles
      - gcpclusters
      - gcpclustertemplates
      - gcpmachines
      - gcpmachinetemplates
      - gcpmachinepools
      - gcpmachinepooltemplates
      - gcpmanagedclusters
      - gcpmanagedclustertemplates
      - gcpmanagedcontrolplanes
      - gcpmanagedcontrolplanetemplates
      - gcpmanagedmachinepools
      - gcpmanagedmachinepooltemplates
      - proxmoxclusters
      - proxmoxclustertemplates
      - proxmoxmachines
      - proxmoxmachinetemplates
      - vsphereclusters
      - vsphereclustertemplates
      - vspheremachines
      - vspheremachinetemplates
      - metal3clusters
      - metal3clustertemplates
      - nutanixclusters
      - nutanixclustertemplates
  - apiGroups: [ipam.cluster.x-k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - inclusterippools
      - globalinclusterippools
      - inclusterprefixpools
      - globalinclusterprefixpools
      - ipaddressclaims
      - ipaddresses
  - apiGroups: [ipam.metal3.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - ippools
  - apiGroups: [metallb.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - ipaddresspools
      - l2advertisements
      - bgpadvertisements
  - apiGroups: [networking.k8s.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - servicecidrs
  - apiGroups: [operator.tigera.io]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - installations
  - apiGroups: [projectcalico.org]
    apiVersions: ["*"]
    operations: [CREATE, UPDATE]
    resources:
      - ippools
  # end
contextAwareResources:
  # generated: readable kinds
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
  - {apiVersion: cluster.x-k8s.io/v1alpha4, kind: Cluster}
  - {apiVersion: cluster.x-k8s.io/v1alpha3, kind: Cluster}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlaneTemplate}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1alpha4, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1alpha3, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1alpha4, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1alpha3, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineSet}
  - {apiVersion: cluster.x-k8s.io/v1alpha4, kind: MachineSet}
  - {apiVersion: cluster.x-k8s.io/v1alpha3, kind: MachineSet}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: ClusterClass}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlaneTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedControlPlaneTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedControlPlaneTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HetznerCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HetznerClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HCloudMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HCloudMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HCloudMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HCloudMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerBareMetalMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerBareMetalMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HetznerBareMetalMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HetznerBareMetalMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha8, kind: OpenStackCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha8, kind: OpenStackClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7, kind: OpenStackCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7, kind: OpenStackClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha6, kind: OpenStackCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha6, kind: OpenStackClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha8, kind: OpenStackMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha8, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7, kind: OpenStackMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha7, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha6, kind: OpenStackMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha6, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: OpenStackFloatingIPPool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta3, kind: IBMPowerVSCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta3, kind: IBMPowerVSClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMPowerVSCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMPowerVSClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta3, kind: IBMPowerVSMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta3, kind: IBMPowerVSMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMPowerVSMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMPowerVSMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMVPCCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMVPCClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: IBMVPCCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: IBMVPCClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMVPCMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: IBMVPCMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: IBMVPCMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: IBMVPCMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSACluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAClusterTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlaneTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSANetwork}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSFargateProfile}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachinePoolTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedControlPlaneTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedMachinePoolTemplate}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha2, kind: InClusterIPPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha1, kind: InClusterIPPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha2, kind: GlobalInClusterIPPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha1, kind: GlobalInClusterIPPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha2, kind: InClusterPrefixPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha2, kind: GlobalInClusterPrefixPool}
  - {apiVersion: ipam.cluster.x-k8s.io/v1beta2, kind: IPAddressClaim}
  - {apiVersion: ipam.cluster.x-k8s.io/v1beta1, kind: IPAddressClaim}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha1, kind: IPAddressClaim}
  - {apiVersion: ipam.cluster.x-k8s.io/v1beta2, kind: IPAddress}
  - {apiVersion: ipam.cluster.x-k8s.io/v1beta1, kind: IPAddress}
  - {apiVersion: ipam.cluster.x-k8s.io/v1alpha1, kind: IPAddress}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: ProxmoxCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: ProxmoxClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: ProxmoxMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: ProxmoxMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereMachine}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Metal3Cluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Metal3ClusterTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: Metal3Cluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: Metal3ClusterTemplate}
  - {apiVersion: ipam.metal3.io/v1alpha1, kind: IPPool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixCluster}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixClusterTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KThreesControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KThreesControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KThreesControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KThreesControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0sControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0sControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0sControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0sControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0smotronControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0smotronControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0smotronControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0smotronControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlaneTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha1, kind: KamajiControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha1, kind: KamajiControlPlaneTemplate}
  - {apiVersion: networking.k8s.io/v1, kind: ServiceCIDR}
  - {apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR}
  - {apiVersion: metallb.io/v1beta1, kind: IPAddressPool}
  - {apiVersion: metallb.io/v1beta1, kind: L2Advertisement}
  - {apiVersion: metallb.io/v1beta1, kind: BGPAdvertisement}
  - {apiVersion: projectcalico.org/v3, kind: IPPool}
  - {apiVersion: crd.projectcalico.org/v1, kind: IPPool}
  - {apiVersion: operator.tigera.io/v1, kind: Installation}
  - {apiVersion: cilium.io/v2, kind: CiliumLoadBalancerIPPool}
  - {apiVersion: cilium.io/v2alpha1, kind: CiliumLoadBalancerIPPool}
  # end
