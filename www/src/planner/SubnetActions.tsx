import { useSignal } from "@preact/signals";
import { FileInput } from "lucide-preact";
import type { Location, ProposedSubnet } from "netfit";
import { plural } from "../address/count";
import { isCurrent, isLayoutOld } from "../checker/analysis";
import { chosenClusters } from "../map/clusters";
import { Button, CopyButton } from "../ui/Button";
import { Select } from "../ui/Field";
import { notify } from "../ui/notices";
import { showPanel } from "../ui/view";
import { activePath, editFile, files } from "../workspace/store";
import { FORMATS } from "./formats";
import { insertSubnets, subnetHolder } from "./insert";
import { isSettled } from "./state";

function insert(object: Location, subnets: ProposedSubnet[]): void {
  const file = files.value.find((file) => file.path === object.file);
  if (!file || !isCurrent.value || !isSettled.value) return;
  try {
    const text = insertSubnets(file.text, object, subnets);
    activePath.value = file.path;
    editFile(file.path, { text });
    showPanel("findings");
    notify({ text: `Wrote ${plural(subnets.length, "subnet")} into ${object.kind} ${object.name}.` });
  } catch (error) {
    notify({ tone: "error", text: `Nothing was inserted: ${(error as Error).message}.` });
  }
}

export function SubnetActions({ subnets }: { subnets: ProposedSubnet[] }) {
  const format = useSignal("YAML");
  const [cluster] = chosenClusters.value;
  const object = cluster && !isLayoutOld.value ? subnetHolder(cluster) : undefined;
  if (subnets.length === 0) return null;
  return (
    <div class="outro">
      <div class="row wrap">
        <Button
          icon={FileInput}
          label="Insert"
          look="primary"
          disabled={!object}
          onClick={() => object && insert(object, subnets)}
        />
        <CopyButton label="Copy" text={() => FORMATS[format.value]?.(subnets) ?? ""} />
        <Select
          label="Format to copy"
          value={format.value}
          options={Object.keys(FORMATS).map((name) => [name, `as ${name}`])}
          onChange={(name) => {
            format.value = name;
          }}
        />
      </div>
      <small>
        {object
          ? `Insert writes into ${object.kind} ${object.name}. A subnet of the same name gets the new range.`
          : "No open object takes a subnet's range. “Whole cluster” writes one from nothing."}
      </small>
    </div>
  );
}
