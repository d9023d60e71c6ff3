/** Where each provider's object takes a subnet. */
import type { ClusterLayout, Location, ProposedSubnet } from "netfit";
import { isMap, isNode, isSeq, type Node, parseAllDocuments, type YAMLMap } from "yaml";
import { type Path, setIn } from "./yamlEdit";

interface SubnetField {
  /** Under `spec`. */
  path: Path;
  /** The key of a list's entry that names it. Without one, the object takes a single subnet, at `path`. */
  nameKey?: string;
  range: (cidr: string) => [key: string, value: unknown];
  /** What else a new entry needs. */
  extra?: (spec: YAMLMap | undefined) => Record<string, unknown>;
}

const aws: SubnetField = {
  path: ["network", "subnets"],
  nameKey: "id",
  range: (cidr) => [cidr.includes(":") ? "ipv6CidrBlock" : "cidrBlock", cidr],
};

const gcp: SubnetField = {
  path: ["network", "subnets"],
  nameKey: "name",
  range: (cidr) => ["cidrBlock", cidr],
  extra: (spec) => ({ region: spec?.get("region") }),
};

const FIELDS: Record<string, SubnetField> = {
  AzureCluster: {
    path: ["networkSpec", "subnets"],
    nameKey: "name",
    range: (cidr) => ["cidrBlocks", [cidr]],
    extra: () => ({ role: "node" }),
  },
  AzureManagedControlPlane: { path: ["virtualNetwork", "subnet"], range: (cidr) => ["cidrBlock", cidr] },
  AWSCluster: aws,
  AWSManagedControlPlane: aws,
  GCPCluster: gcp,
  GCPManagedCluster: gcp,
  HetznerCluster: { path: ["hcloudNetwork"], range: (cidr) => ["subnetCidrBlock", cidr] },
  OpenStackCluster: { path: ["managedSubnets", 0], range: (cidr) => ["cidr", cidr] },
};

const fieldOf = (kind: string | null) => FIELDS[kind?.replace(/Template$/, "") ?? ""];

/** A place in the object of this cluster that takes subnets, if it has one. */
export const subnetHolder = (cluster: ClusterLayout): Location | undefined =>
  [...cluster.ranges, cluster].map(({ location }) => location).find(({ kind }) => fieldOf(kind));

/** An entry of the same name gets the range; any other subnet is added. Throws with the reason if it cannot. */
export function insertSubnets(text: string, object: Location, subnets: ProposedSubnet[]): string {
  const field = fieldOf(object.kind);
  if (!field) throw new Error(`${object.kind} has no field for a subnet's range`);
  if (!field.nameKey && subnets.length > 1) throw new Error(`${object.kind} takes only one subnet`);
  const specPath = object.kind?.endsWith("Template") ? ["spec", "template", "spec"] : ["spec"];
  const path = [...specPath, ...field.path];

  return subnets.reduce((text, { name, cidr }) => {
    const root = findObject(text, object);
    const [key, range] = field.range(cidr);
    const { nameKey } = field;
    if (!nameKey) return setIn(text, root, [...path, key], range);
    const list = root.getIn(path);
    const items = isSeq(list) ? list.items : [];
    const known = items.findIndex((item) => isMap(item) && item.get(nameKey) === name);
    if (known >= 0) return setIn(text, root, [...path, known, key], range);
    const spec = root.getIn(specPath);
    const entry = { [nameKey]: name, ...field.extra?.(isMap(spec) ? spec : undefined), [key]: range };
    return setIn(text, root, [...path, items.length], entry);
  }, text);
}

function findObject(text: string, { kind, line }: Location): YAMLMap {
  const lineStart = text.split("\n", line - 1).reduce((offset, passed) => offset + passed.length + 1, 0);
  const reaches = (node: Node) => (node.range?.[1] ?? 0) > lineStart;
  for (const { contents, errors } of parseAllDocuments(text)) {
    const items = isMap(contents) && contents.get("items");
    const objects: unknown[] = isSeq(items) ? items.items : [contents];
    const found = objects.find(
      (node) => isNode(node) && isMap(node) && node.get("kind") === kind && reaches(node),
    );
    if (!isMap(found)) continue;
    if (errors.length > 0) throw new Error(`the ${kind} is not plain YAML`);
    return found;
  }
  throw new Error(`the ${kind} was not found`);
}
