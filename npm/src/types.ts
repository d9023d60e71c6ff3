// Generated from the Rust types by `make generate`. Do not edit.

type Optional<T, K extends keyof T> = Omit<T, K> & Partial<Pick<T, K>>;

export type Action = "create" | "adopt" | "missing" | "unknown";

/**
 * An address that is asked for by number.
 */
export type AddressLayout = { name: string, address: string, origin: RangeOrigin, originNote: string | null, location: Location, };

export type Admission = Optional<{ mode: AdmissionMode,
/**
 * Judge each object by itself, and read nothing from the cluster.
 */
objectAlone: boolean,
/**
 * Deny creates for a paused Cluster too. `clusterctl move` then fails on old faults.
 */
denyWhilePaused: boolean,
/**
 * Patterns of the users whose updates only report what the cloud has, and are never denied.
 * Omitted means the providers' own service accounts, and any update that records a range's id.
 */
controllers: Array<string> | null,
/**
 * The user that policy-server runs as. If set, its right to list is checked before each list.
 */
policyServerUser: string | null,
/**
 * A ConfigMap in which each key is an inventory file.
 */
inventoryConfigMap: ConfigMapName | null, }, "controllers" | "denyWhilePaused" | "inventoryConfigMap" | "mode" | "objectAlone" | "policyServerUser">;

export type AdmissionMode = "validate" | "allocate";

/**
 * The answers of `check`, `show` and `plan` for one input.
 */
export type Analysis = { report: Report, layout: Layout, plan: Plan,
/**
 * What the inventories show.
 */
networks: Array<ExistingNetwork>, };

export type Change = "added" | "removed" | "changed";

export type ChangedCluster = { name: string, namespace: string | null, build?: string, change: Change, };

export type ClusterLayout = { name: string, namespace: string | null, provider: string | null,
/**
 * What builds it, as in a `Location`.
 */
build: string | null, location: Location,
/**
 * A parent comes before its children.
 */
ranges: Array<RangeLayout>, addresses: Array<AddressLayout>, };

export type ClusterPlan = { name: string, namespace: string | null, provider: string | null,
/**
 * What builds it, as in a `Location`.
 */
build: string | null, resources: Array<PlannedResource>, };

export type ClusterProposal = { version: number,
/**
 * YAML. What the user must fill in is marked `# TODO`.
 */
manifests: string, ranges: Array<ProposedRange>,
/**
 * What could not be read of the manifests, and so may be taken after all.
 */
unchecked: Array<Unchecked>, };

export type ClusterRequest = Optional<{ name: string, provider: string,
/**
 * Workers. The control plane comes on top.
 */
nodes: number,
/**
 * Where the network goes. Omitted means the private ranges.
 */
within?: string, dualStack: boolean,
/**
 * Ranges or addresses to keep clear of.
 */
avoid: Array<string>,
/**
 * Manifests whose ranges and addresses are taken.
 */
files: Array<File>, inventories: Array<File>, variables: { [key in string]: string }, config: Config, }, "avoid" | "config" | "dualStack" | "files" | "inventories" | "variables" | "within">;

/**
 * A free range for a field. With it, the field has no finding.
 */
export type Completion = { role: RangeRole, usable: number, edit: TextEdit, };

export type Config = Optional<{
/**
 * The version of this format. Omitted means 1.
 */
version: number | null,
/**
 * Severities by rule id. `off` also silences an `unchecked` id.
 */
rules: { [key in string]: Level }, waivers: Array<Waiver>,
/**
 * Whether an object may waive a rule by annotation. Omitted means yes, except in the policy.
 */
allowWaiverAnnotations: boolean | null,
/**
 * Addresses that are in use elsewhere, such as a VPN or an office.
 */
reservedRanges: Array<ReservedRange>,
/**
 * Clusters that can reach each other, and so must not overlap.
 */
routingDomains: Array<RoutingDomain>,
/**
 * Where the allocating policy takes networks from.
 */
pools: Array<Pool>,
/**
 * Inventory files to read.
 */
inventories: Array<InventoryFile>,
/**
 * Values for `${NAME}` placeholders.
 */
variables: { [key in string]: string },
/**
 * Read by the admission policy alone.
 */
admission: Admission, }, "admission" | "allowWaiverAnnotations" | "inventories" | "pools" | "reservedRanges" | "routingDomains" | "rules" | "variables" | "version" | "waivers">;

export type ConfigMapName = { namespace: string, name: string, };

/**
 * A range in CIDR notation, without host bits.
 */
export type ConfiguredRange = string;

export type ConnectOptions = Optional<{
/**
 * `NAME` or `NAMESPACE/NAME`, where `*` stands for any text.
 */
clusters: Array<string>,
/**
 * Whether pod and service ranges are to be routed between them too.
 */
mesh: boolean, }, "mesh">;

export type Contents = {
/**
 * The paths of the files that a walk meets.
 */
listed: Array<string>,
/**
 * Those that it passes over, as hidden or ignored.
 */
ignored: Array<string>,
/**
 * The files that earlier answers have asked for.
 */
files: Array<File>, };

export type ErrorKind = "invalid" | "limit" | "noFit";

export type ExistingNetwork = { provider: string,
/**
 * What `suggest_ips` takes as `network`.
 */
id: string, name: string, file: string, cidrs: Array<string>, subnets: Array<ExistingSubnet>, };

export type ExistingSubnet = { name: string, cidr: string, };

/**
 * Files with nothing left in them are left out.
 */
export type Extract = { files: Array<File>, previous: Array<File>, inventories: Array<File>,
/**
 * Those that the files use, the configuration's included.
 */
variables: { [key in string]: string },
/**
 * The secrets that were among the fields, and were taken out, in words for the user.
 */
removed: Array<string>,
/**
 * The paths of the files with a document that does not parse, which is left out.
 */
unparsed: Array<string>,
/**
 * Whether it gives the findings, unchecked entries, ranges and plan that the whole input gives.
 */
isFaithful: boolean, };

export type File = { path: string, text: string, };

export type FileRole = "manifest" | "context" | "previous" | "inventory" | "config" | "variables";

export type Finding = { rule: string, severity: Severity, message: string, help: string,
/**
 * The same for as long as the rule, the object and the element are.
 */
fingerprint: string, fixes: Array<Fix>,
/**
 * Why it has no fix, if netfit worked one out and holds it back.
 */
fixWithheld: string | null,
/**
 * The field at fault first.
 */
locations: Array<Location>,
/**
 * The builds that have it. A mistake in a base that several share is one finding.
 */
builds: Array<string>, };

export type Fix = { title: string,
/**
 * Whether it changes a value that may be live: one that the user wrote, or a default range that works.
 */
overwrites: boolean, edits: Array<TextEdit>, };

export type Fixed = {
/**
 * The files that changed, whole.
 */
files: Array<File>, applied: number,
/**
 * Findings whose only fixes would overwrite something.
 */
withheld: number, };

/**
 * What is known of the folder that the input's paths start in.
 */
export type Folder = Optional<{
/**
 * The paths of the files that are there only because a build may need them.
 */
context: Array<string>,
/**
 * Whether it is the top of a Git repository, where the paths of Flux and Argo CD start.
 */
isRepository: boolean, }, "context" | "isRepository">;

/**
 * What `check`, `show` and `plan` read, and what suggestions keep clear of.
 */
export type Input = Optional<{
/**
 * Manifests: YAML or JSON.
 */
files: Array<File>,
/**
 * The same objects before an update.
 */
previous: Array<File>,
/**
 * The JSON output of a cloud's CLI. A path that the configuration names takes its binding.
 */
inventories: Array<File>,
/**
 * Values for `${NAME}`, on top of the configuration's.
 */
variables: { [key in string]: string }, config: Config, }, "config" | "inventories" | "previous" | "variables">;

export type InsertOptions = Optional<{
/**
 * Its position among the clusters that `show` lists for the same input. `place` can do without one.
 */
cluster?: number,
/**
 * One that the cluster has by that name stays, or grows in place if it can.
 */
subnets: Array<SubnetWish>,
/**
 * Omitted means every block of the cluster's network.
 */
within?: string,
/**
 * Decides the reserved addresses and the prefix limits, unless the cluster has a provider.
 */
provider?: string,
/**
 * Ranges or addresses to keep clear of.
 */
avoid: Array<string>,
/**
 * By the `id` of an earlier answer's questions.
 */
answers: { [key in string]: string }, }, "answers" | "avoid" | "cluster" | "provider" | "within">;

export type Insertion = { questions: Array<Question>,
/**
 * With them, no finding of the whole input is new or worse, and no other subnet is lost or moved.
 */
edits: Array<TextEdit>,
/**
 * What the edits do beside adding subnets.
 */
remarks: Array<string>,
/**
 * Why there are no edits.
 */
withheld: string | null, };

export type InventoryFile = Optional<{
/**
 * Relative to the configuration file.
 */
path: string,
/**
 * The clusters that it describes, as `NAME` or `NAMESPACE/NAME` patterns. Omitted means all.
 */
clusters: Array<string>, }, "clusters">;

export type IpsProposal = { version: number,
/**
 * Lowest first.
 */
addresses: Array<string>,
/**
 * What could not be read of the manifests, and so may be taken after all.
 */
unchecked: Array<Unchecked>, };

export type IpsRequest = Optional<{ subnet: string, count: number, provider?: string,
/**
 * The id or name of the inventory's network, where several hold the subnet.
 */
network?: string,
/**
 * Ranges or addresses to keep clear of.
 */
avoid: Array<string>,
/**
 * Manifests whose ranges and addresses are taken.
 */
files: Array<File>, inventories: Array<File>, variables: { [key in string]: string }, config: Config, }, "avoid" | "config" | "files" | "inventories" | "network" | "provider" | "variables">;

export type KnownKind = { group: string, kind: string, };

export type Layout = { version: number, clusters: Array<ClusterLayout>, unchecked: Array<Unchecked>, };

export type Level = "error" | "warning" | "off";

/**
 * The limits that a caller can test for beforehand. A refusal for any other names it.
 */
export type Limits = {
/**
 * The size of one file, in UTF-8.
 */
fileBytes: number,
/**
 * The depth of mappings and lists.
 */
nesting: number, };

export type ListOptions = Optional<{
/**
 * `NAME` or `NAMESPACE/NAME`, where `*` stands for any text. Empty means every cluster.
 */
clusters: Array<string>,
/**
 * A range or an address. Only what shares an address with it is listed, the company's own ranges too.
 */
overlapping?: string,
/**
 * Omitted means cluster by cluster.
 */
sort?: ListOrder,
/**
 * List only what differs from the input's `previous`, even if that is empty. Otherwise it has to hold a file.
 */
changes: boolean, }, "changes" | "clusters" | "overlapping" | "sort">;

export type ListOrder = "address" | "fullness";

export type ListedRange = {
/**
 * For a shared pool, all its users with `, ` between them. Empty if it is no cluster's.
 */
cluster: string, namespace: string | null,
/**
 * The overlay or the deployment that the cluster comes from.
 */
build?: string, role: ListedRole, name: string,
/**
 * A CIDR, `FIRST-LAST` or one address.
 */
range: string, origin: RangeOrigin,
/**
 * Addresses left after the provider's reserved ones. A pool's first row has the figures of the whole pool.
 */
usable: number | null,
/**
 * At the peak: with every autoscaler at its maximum and an upgrade under way.
 */
needed: number | null,
/**
 * Empty for a range of the configuration.
 */
file: string, line: number | null,
/**
 * With `overlapping`: whether it takes a new cluster to move it.
 */
frozen?: boolean, change?: Change,
/**
 * The range that a changed row had before.
 */
previous?: string, };

export type ListedRole = "network" | "subnet" | "pods" | "services" | "pool" | "endpoint" | "address" | "reserved";

export type Listing = { version: number, ranges: Array<ListedRange>,
/**
 * The clusters that differ from the previous state. Omitted if there was none to compare with.
 */
clusters?: Array<ChangedCluster>,
/**
 * What could not be read, and so may hold more addresses.
 */
unchecked: Array<Unchecked>, };

/**
 * Lines and columns count from 1, columns in Unicode scalar values. The end is exclusive.
 */
export type Location = { file: string, line: number, column: number, endLine: number, endColumn: number,
/**
 * Null where there is no object, as in a file that does not parse.
 */
kind: string | null, namespace: string | null, name: string | null,
/**
 * For an omitted field, where it would be written.
 */
path: string | null, label: string,
/**
 * What builds the object: a kustomization's folder, or a Flux or Argo CD object. Absent if nothing does.
 */
build?: string, };

/**
 * A cluster keeps its number for as long as it does not change.
 */
export type News = {
/**
 * The numbers of the clusters, in the order of `show` and `plan`.
 */
all: Array<number>,
/**
 * The numbers of those in `layout` and `plan`.
 */
changed: Array<number>, layout: Layout, plan: Plan, };

/**
 * A remark on the run itself. It never changes the exit code.
 */
export type Note = { id: string, message: string, };

export type OnDelete = "delete" | "keep" | "unknown";

export type PlacedSubnet = { name: string, cidr: string, usable: number,
/**
 * The addresses that are not usable. Unlike `usable`, it is never capped.
 */
reserved: number,
/**
 * The range that the cluster's subnet of this name has now.
 */
current: string | null, };

export type Placement = {
/**
 * In the order asked.
 */
subnets: Array<PlacedSubnet>,
/**
 * The blocks that they were cut from.
 */
within: Array<string>,
/**
 * What was not free of those beforehand.
 */
taken: Array<string>,
/**
 * The largest block that is left afterwards.
 */
largestFree: string | null,
/**
 * What could not be read of the manifests, and so may be taken after all.
 */
unchecked: Array<Unchecked>, };

export type Plan = { version: number, clusters: Array<ClusterPlan>, unchecked: Array<Unchecked>, };

export type PlannedResource = {
/**
 * `network`, `subnet`, `load-balancer` and so on.
 */
type: string, name: string, cidrs: Array<string>, action: Action, onDelete: OnDelete,
/**
 * Null if unknown.
 */
ready: boolean | null, note: string | null, location: Location, };

export type Pool = { name: string, cidrs: Array<ConfiguredRange>,
/**
 * The prefix length of each cluster's network.
 */
prefixLength: number, };

export type ProposedRange = { role: RangeRole, name: string, cidr: string, };

export type ProposedSubnet = { name: string, cidr: string, usable: number, };

/**
 * Something that the provider needs to know, and that netfit cannot tell.
 */
export type Question = {
/**
 * The key of its answer in the request.
 */
id: string, text: string, choices: Array<string>,
/**
 * What the edits rest on: the request's answer, or else a suggestion. Null if it has to be answered.
 */
answer: string | null, };

export type RangeFacts = {
/**
 * Without host bits.
 */
cidr: string, first: string, last: string,
/**
 * Capped at `Number.MAX_SAFE_INTEGER`.
 */
size: number, };

export type RangeLayout = { role: RangeRole, name: string,
/**
 * Null if unknown; a bare prefix such as `/24` if only the size is known. A pool that is no
 * single block has an entry for each of its blocks.
 */
cidr: string | null, origin: RangeOrigin,
/**
 * Whose default it is, or which inventory file says so.
 */
originNote: string | null, first: string | null, last: string | null,
/**
 * Addresses left after the provider's reserved ones. Null for a subnet of the network that is not the cluster's.
 */
usable: number | null,
/**
 * At the peak: with every autoscaler at its maximum and an upgrade under way.
 */
needed: number | null,
/**
 * The position in `ranges` of the network that a subnet belongs to.
 */
parent: number | null,
/**
 * For a network: its largest free block.
 */
largestFree: string | null, location: Location, };

export type RangeOrigin = "written" | "default" | "variable" | "inventory" | "status" | "unknown";

export type RangeRole = "network" | "subnet" | "pods" | "services" | "pool";

export type Redacted = { text: string,
/**
 * What was taken out, in words for the user.
 */
removed: Array<string>, };

export type Report = { version: number, findings: Array<Finding>, unchecked: Array<Unchecked>, notes: Array<Note>, summary: Summary, };

export type ReservedRange = Optional<{ name: string, cidrs: Array<ConfiguredRange>,
/**
 * The clusters that must avoid it, as `NAME` or `NAMESPACE/NAME` patterns. Omitted means all.
 */
clusters: Array<string>, }, "clusters">;

export type RoutingDomain = Optional<{ name: string,
/**
 * `NAME` or `NAMESPACE/NAME` patterns.
 */
clusters: Array<string>,
/**
 * Whether pod ranges are routed between the clusters too.
 */
pods: boolean,
/**
 * Whether service ranges are.
 */
services: boolean, }, "pods" | "services">;

export type RulePage = { id: string,
/**
 * What its findings get unless one, or the configuration, says otherwise.
 */
severity: Severity, summary: string,
/**
 * Markdown.
 */
doc: string, };

export type Severity = "warning" | "error";

/**
 * Give `hosts` or `length`.
 */
export type SubnetSize = Optional<{ name: string, hosts?: number,
/**
 * A prefix length.
 */
length?: number, }, "hosts" | "length">;

/**
 * Give `hosts`, `length` or `cidr`.
 */
export type SubnetWish = Optional<{ name: string, hosts?: number,
/**
 * A prefix length.
 */
length?: number,
/**
 * Exactly this range.
 */
cidr?: string, }, "cidr" | "hosts" | "length">;

export type SubnetsProposal = { version: number,
/**
 * In the order asked.
 */
subnets: Array<ProposedSubnet>,
/**
 * The largest block that is left afterwards.
 */
largestFree: string | null,
/**
 * What could not be read of the manifests, and so may be taken after all.
 */
unchecked: Array<Unchecked>, };

export type SubnetsRequest = Optional<{ within: string, subnets: Array<SubnetSize>,
/**
 * Decides the reserved addresses and the prefix limits.
 */
provider?: string,
/**
 * Ranges or addresses to keep clear of.
 */
avoid: Array<string>,
/**
 * Manifests whose ranges and addresses are taken.
 */
files: Array<File>, inventories: Array<File>, variables: { [key in string]: string }, config: Config, }, "avoid" | "config" | "files" | "inventories" | "provider" | "variables">;

export type Summary = { clusters: number,
/**
 * Those of `clusters` with something unknown: an unchecked entry, a misspelt key, or a range that nothing states.
 */
partlyChecked: number,
/**
 * Objects of a kind that netfit checks.
 */
objects: number, errors: number, warnings: number, };

/**
 * Where an answer is shown. It changes the advice, and never a verdict.
 */
export type Surface = "commandLine" | "editor" | "playground";

/**
 * Ask again with these files, until no further one is wanted.
 */
export type Survey = { wanted: Array<WantedFile>,
/**
 * The paths that a build or the configuration names, and that the folder lacks.
 */
missing: Array<string>, };

/**
 * Replaces a stretch of a file, counted as in `Location`.
 */
export type TextEdit = { file: string, line: number, column: number, endLine: number, endColumn: number, text: string, };

export type Unchecked = { id: string, reason: string, help: string, locations: Array<Location>, };

export type UncheckedPage = { id: string,
/**
 * Markdown.
 */
doc: string, };

export type Variable = { name: string,
/**
 * The first inline default, as written.
 */
default: string | null,
/**
 * Whether some use of it has no default.
 */
required: boolean, };

/**
 * Silences a rule, or an `unchecked` id, where all the given patterns match. `*` is any text.
 */
export type Waiver = Optional<{ rule: string, reason: string, kind?: string, namespace?: string, name?: string, }, "kind" | "name" | "namespace">;

export type WantedFile = { path: string, role: FileRole,
/**
 * Whether its text is of no use, so that it may be passed as empty.
 */
isOpaque: boolean, };

/**
 * A range in a file. Any of the right family will do as a stand-in.
 */
export type WrittenRange = { file: string,
/**
 * Of its first character, counted as in `Location`.
 */
line: number, column: number, text: string, };
