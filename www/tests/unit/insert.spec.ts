import { expect, test } from "@playwright/test";
import { show } from "netfit";
import { parse } from "yaml";
import { FORMATS } from "../../src/planner/formats";
import { insertSubnets, subnetHolder } from "../../src/planner/insert";

const subnet = { name: "web", cidr: "10.0.4.0/24", usable: 251 };
const entry = { name: "web", role: "node", cidrBlocks: [subnet.cidr] };
const insert = (text, line = 1) => insertSubnets(text, { kind: "AzureCluster", line }, [subnet]);

const shapes = {
  "no spec": "",
  "an empty spec": "spec:\n",
  "a commented, empty field": "spec:\n  networkSpec: # later\n  location: x\n",
  "an empty flow map": "spec: {}",
  "an empty flow list": "spec:\n  networkSpec:\n    subnets: []\n",
  "a flow list with a trailing comma": "spec: {networkSpec: {subnets: [{name: a},]}}\n",
  "a list at its key's indentation":
    "spec:\n  networkSpec:\n    subnets:\n    - name: a # why\n\n  # next\n  location: x\n",
  "a block scalar last": "spec:\n  note: |\n    text\n\nstatus: {}\n",
  "an empty value last": "spec:\n  note:\nstatus: {}\n",
};

for (const [name, body] of Object.entries(shapes)) {
  test(`inserts a subnet into ${name}, and removes nothing`, () => {
    const before = `kind: AzureCluster\n${body}`;
    const after = insert(before);
    const expected = parse(before);
    const subnets = [...(expected.spec?.networkSpec?.subnets ?? []), entry];
    expect(parse(after)).toEqual({ ...expected, spec: { ...expected.spec, networkSpec: { subnets } } });
    expect([...after].reduce((rest, char) => (rest[0] === char ? rest.slice(1) : rest), before)).toBe("");
  });
}

test("sets the range of a subnet of the same name, in the object that was meant", () => {
  const object = (range) =>
    `kind: AzureCluster\nspec:\n  networkSpec:\n    subnets:\n    - name: web\n      cidrBlocks:\n      - ${range} # old\n`;
  const first = `${object("10.0.0.0/24")}---\n`;
  expect(insert(first + object("10.9.0.0/24"), 10)).toBe(first + object("10.0.4.0/24"));
});

test("keeps JSON as JSON", () => {
  const after = insert(
    JSON.stringify({ kind: "List", items: [{ kind: "AzureCluster", spec: { location: "x" } }] }, null, 2),
  );
  expect(JSON.parse(after).items[0].spec).toEqual({ location: "x", networkSpec: { subnets: [entry] } });
});

test("refuses where the list is not written out, or only one subnet fits", () => {
  expect(() => insert("kind: AzureCluster\nspec: {networkSpec: {subnets: later}}")).toThrow(
    "`later` stands where",
  );
  expect(() => insertSubnets("", { kind: "HetznerCluster", line: 1 }, [subnet, subnet])).toThrow(
    "only one subnet",
  );
});

const kinds = {
  AzureCluster: ["v1beta1", "location: westeurope"],
  AzureManagedControlPlane: ["v1beta1", "location: westeurope"],
  AWSCluster: ["v1beta2", "region: eu-west-1"],
  GCPCluster: ["v1beta1", "region: europe-west1"],
  HetznerCluster: ["v1beta1", "hcloudNetwork: {enabled: true}"],
  OpenStackCluster: ["v1beta1", "managedSubnets: [{cidr: 10.6.0.0/24}]"],
};

for (const [kind, [version, spec]] of Object.entries(kinds)) {
  test(`netfit reads what is inserted into ${kind}`, () => {
    const group = "infrastructure.cluster.x-k8s.io";
    const field = kind.endsWith("ControlPlane") ? "controlPlaneRef" : "infrastructureRef";
    const text = `apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: a}
spec: {${field}: {apiGroup: ${group}, kind: ${kind}, name: a}}
---
apiVersion: ${group}/${version}
kind: ${kind}
metadata: {name: a}
spec:
  ${spec}
`;
    const clusterOf = (text) => show({ files: [{ path: "a.yaml", text }] }).clusters[0];
    const location = subnetHolder(clusterOf(text));
    expect(location.kind).toBe(kind);
    const { ranges } = clusterOf(insertSubnets(text, location, [subnet]));
    expect(ranges).toContainEqual(
      expect.objectContaining({ role: "subnet", cidr: subnet.cidr, origin: "written" }),
    );
  });
}

test("a copied name stays text", () => {
  expect(FORMATS.CSV([{ ...subnet, name: '=a,"b"' }])).toContain('\n"\'=a,""b""",10.0.4.0/24,');
  expect(FORMATS.Markdown([{ ...subnet, name: "a|<b>" }])).toContain("| a\\|\\<b> | 10.0.4.0/24 |");
  expect(parse(FORMATS.YAML([{ ...subnet, name: "no" }]), { version: "1.1" })[0].name).toBe("no");
});
