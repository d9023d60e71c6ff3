import { Merge, Pin, Plus, Split, X } from "lucide-preact";
import { formatUsable } from "../address/count";
import { parseRange, sizeOf } from "../address/range";
import type { Proposal } from "../checker/propose";
import { Button } from "../ui/Button";
import { TextInput } from "../ui/Field";
import { MAX_PLANNED, type PlannerForm } from "../workspace/workspace";
import { join, split } from "./rows";
import { addRow, changeForm, form, isSettled } from "./state";

type SubnetsProposal = Extract<Proposal, { mode: "subnets" }>;

export function SubnetRows({ proposal }: { proposal: SubnetsProposal | undefined }) {
  const { rows } = form.value;
  return (
    <div class="subnet-rows">
      <div class="subnet-row captions" aria-hidden>
        <span>Name</span>
        <span>Hosts, /prefix or exact range</span>
      </div>
      {rows.map((row, index) => (
        <SubnetRow key={index} row={row} index={index} proposal={proposal} />
      ))}
      <div class="row last">
        <Button
          icon={Plus}
          label="Add a subnet"
          look="small"
          disabled={rows.length >= MAX_PLANNED}
          onClick={() => addRow("/24")}
        />
        {proposal && (
          <small>
            Largest free: <span class="cidr">{proposal.largestFree ?? "none"}</span>
          </small>
        )}
      </div>
    </div>
  );
}

interface RowProps {
  row: PlannerForm["rows"][number];
  index: number;
  proposal: SubnetsProposal | undefined;
}

function SubnetRow({ row, index, proposal }: RowProps) {
  const { rows, within } = form.value;
  const placed = proposal?.subnets ?? [];
  const subnet = placed[index];
  const range = subnet && parseRange(subnet.cidr);
  const change = (change: Partial<typeof row>) =>
    changeForm({ rows: rows.with(index, { ...row, ...change }) });
  const replace = (next: typeof rows | undefined) => next && isSettled.value && changeForm({ rows: next });
  const number = index + 1;
  return (
    <fieldset class="subnet-row" aria-label={`Subnet ${number}`}>
      <TextInput
        aria-label={`Name of subnet ${number}`}
        value={row.name}
        onChange={(name) => change({ name })}
      />
      <TextInput
        aria-label={`Size of subnet ${number}`}
        value={row.size}
        onChange={(size) => change({ size })}
      />
      <div class="row result">
        {subnet && range && (
          <output aria-live="off">
            {parseRange(row.size) && <Pin />} <span class="cidr">{subnet.cidr}</span>{" "}
            <span class="muted">{formatUsable(subnet.usable, sizeOf(range))} usable</span>
          </output>
        )}
        <Button
          icon={Split}
          label="Split in halves"
          bare
          disabled={!range || sizeOf(range) < 2n}
          onClick={() => replace(split(placed, index))}
        />
        <Button
          icon={Merge}
          label="Join with its other half"
          bare
          disabled={!range || subnet?.cidr === within.trim()}
          onClick={() => replace(join(placed, index, within))}
        />
        <Button icon={X} label="Remove" bare onClick={() => changeForm({ rows: rows.toSpliced(index, 1) })} />
      </div>
    </fieldset>
  );
}
