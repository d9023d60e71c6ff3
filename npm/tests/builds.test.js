import assert from "node:assert/strict";
import { test } from "node:test";
import { at, endOf, span, startEditor } from "./support/client.js";
import { azure } from "./support/manifests.js";
import { freshProject, program } from "./support/project.js";

const server = program(freshProject(), "netfit-language-server");
const problems = (diagnostics) => diagnostics.filter(({ severity }) => severity <= 2);
const BASE = { "base/a.yaml": azure(), "base/kustomization.yaml": "resources: [a.yaml]\n" };
const NODES = "subnets/1/cidrBlocks/0";

const overlay = (field, value) => `resources: [../base]
patches:
  - target: {kind: AzureCluster}
    patch: |-
      - op: replace
        path: /spec/networkSpec/${field}
        value: ${value}
`;

test("an edit of an overlay is underlined there, and names its build", async (t) => {
  const path = "prod/kustomization.yaml";
  const editor = await startEditor(t, server, { ...BASE, [path]: overlay(NODES, "10.0.7.0/24") });
  assert.deepEqual(problems(await editor.open(path)), []);

  const [diagnostic, ...others] = problems(await editor.type(path, overlay(NODES, "10.9.1.0/24")));
  assert.deepEqual(
    [diagnostic.code, diagnostic.range, others],
    ["subnet-outside-network", span(6, 15, 26), []],
  );
  assert.match(diagnostic.message, /Built by prod\./);
});

test("an overlay that puts its base in the wrong is underlined too", async (t) => {
  const path = "prod/kustomization.yaml";
  const editor = await startEditor(t, server, {
    ...BASE,
    [path]: overlay("vnet/cidrBlocks/0", "10.0.0.0/24"),
  });
  const [diagnostic] = problems(await editor.open(path));
  assert.deepEqual([diagnostic.code, diagnostic.range], ["subnet-outside-network", span(6, 15, 26)]);
  assert.equal(diagnostic.relatedInformation[0].location.uri, editor.uri("base/a.yaml"));
});

test("a free range is offered, and then described, in a patch and in a variable of Flux", async (t) => {
  const flux = `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: prod}
spec:
  path: ./base
  postBuild:
    substitute:
      NODES: 10.`;
  const template = { ...BASE, "base/a.yaml": azure(`cidrBlocks: ["\${NODES}"]`) };
  for (const [base, path, text] of [
    [BASE, "prod/kustomization.yaml", overlay(NODES, "10.").trimEnd()],
    [template, "hub/prod.yaml", flux],
  ]) {
    const editor = await startEditor(t, server, { ...base, [path]: text });
    await editor.open(path);
    const position = endOf(text);
    const [first] = await editor.ask("completion", path, { position });
    assert.equal(first.label, "10.0.1.0/24");

    await editor.type(path, `${text}0.1.0/24`);
    assert.match(
      (await editor.ask("hover", path, { position })).contents.value,
      /subnet nodes: .*Usable: 251/s,
    );
  }
});

test("a range in a patch that is no part of a layout gets its bounds", async (t) => {
  const path = "prod/kustomization.yaml";
  const editor = await startEditor(t, server, { ...BASE, [path]: overlay("unread", "10.7.0.0/30") });
  await editor.open(path);
  assert.match((await editor.ask("hover", path, { position: at(6, 17) })).contents.value, /10\.7\.0\.3/);
});

test("a generator's file of variables is read", async (t) => {
  const path = "prod/kustomization.yaml";
  const kustomization = `resources: [../base]
configMapGenerator: [{name: net, envs: [.env]}]
replacements:
  - source: {kind: ConfigMap, fieldPath: data.NODES}
    targets: [{select: {kind: AzureCluster}, fieldPaths: [spec.networkSpec.subnets.1.cidrBlocks.0]}]
`;
  const editor = await startEditor(t, server, {
    ...BASE,
    [path]: kustomization,
    "prod/.env": "NODES=10.0.7.0/24\n",
  });
  assert.deepEqual(await editor.open(path), []);
});

test("a release that may hold a cluster says how to check it", async (t) => {
  const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: prod}
spec: {chart: {spec: {chart: openstack-cluster}}}
`;
  const editor = await startEditor(t, server, { "prod.yaml": release });
  const [diagnostic] = await editor.open("prod.yaml");
  assert.match(diagnostic.message, /--chart openstack-cluster=PATH/);
});
