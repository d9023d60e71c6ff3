// Folders of Azure clusters, in the ways that people keep them. None has a finding.

import { suggestCluster } from "netfit";

export interface Fleet {
  files: Map<string, string>;
  /** The file that gives the first cluster its node subnet, and where that starts. */
  edited: string;
  at: number;
}

const NODES = "10.0.0.0/26";

function manifests(name: string, number = 0): string {
  const within = `10.${number >> 4}.${(number & 15) << 4}.0/20`;
  return suggestCluster({ name, provider: "azure", nodes: 30, within }).manifests;
}

function fleetOf(
  clusters: number,
  own: (name: string, number: number) => [string, string],
  shared: Record<string, string> = {},
): Fleet {
  const each = Array.from({ length: clusters }, (_, number) => own(`cluster-${number}`, number));
  const [edited, text] = own("cluster-0", 0);
  return { files: new Map([...each, ...Object.entries(shared)]), edited, at: text.indexOf(NODES) };
}

const base = (cluster: string) => ({
  "base/cluster.yaml": cluster,
  "base/kustomization.yaml": "resources: [cluster.yaml]\n",
});

const patches = (name: string, nodes: string) => `patches:
  - target: {kind: AzureCluster}
    patch: |-
      - op: replace
        path: /spec/resourceGroup
        value: ${name}
      - op: replace
        path: /spec/networkSpec/subnets/1/cidrBlocks/0
        value: ${nodes}
`;

const overlay = (name: string) => `resources: [../../base]\nnamespace: ${name}\n${patches(name, NODES)}`;

const fluxKustomization = (name: string) => `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: ${name}, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./base
  postBuild:
    substitute:
      NAME: ${name}
      NODES: ${NODES}
`;

const APPLICATION_SET = `apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: {name: fleet}
spec:
  generators:
    - git: {repoURL: "https://git.example/fleet.git", files: [{path: "clusters/*.yaml"}]}
  template:
    metadata: {name: "{{name}}"}
    spec:
      source:
        repoURL: https://git.example/fleet.git
        path: base
        kustomize:
          namespace: "{{name}}"
${patches("{{name}}", "{{nodes}}").replaceAll(/^(?=.)/gm, " ".repeat(10))}`;

const variable = (name: string) => `\${${name}}`;

export const plainFleet = (clusters: number): Fleet =>
  fleetOf(clusters, (name, number) => [`${name}.yaml`, manifests(name, number)]);

export const FLEETS: Record<string, (clusters: number) => Fleet> = {
  "Plain files": plainFleet,
  Overlays: (clusters) =>
    fleetOf(
      clusters,
      (name) => [`clusters/${name}/kustomization.yaml`, overlay(name)],
      base(manifests("shop")),
    ),
  Flux: (clusters) =>
    fleetOf(
      clusters,
      (name) => [`clusters/${name}.yaml`, fluxKustomization(name)],
      base(
        manifests("shop")
          .replaceAll("shop", variable("NAME"))
          .replace(`"${NODES}"`, `"${variable("NODES")}"`),
      ),
    ),
  "Argo CD": (clusters) =>
    fleetOf(clusters, (name) => [`clusters/${name}.yaml`, `name: ${name}\nnodes: ${NODES}\n`], {
      ...base(manifests("shop")),
      "fleet.yaml": APPLICATION_SET,
    }),
};
