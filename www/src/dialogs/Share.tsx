import { useSignal } from "@preact/signals";
import { ShieldCheck } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { plural } from "../address/count";
import { checker } from "../checker/client";
import type { Outcome } from "../checker/input";
import { CopyButton } from "../ui/Button";
import { Problem } from "../ui/Callout";
import { Checkbox } from "../ui/Field";
import { encodeLink } from "../workspace/link";
import { files, workspace } from "../workspace/store";
import { blankWorkspace } from "../workspace/workspace";

interface Link {
  url: string;
  holds: string[];
  removed: string[];
}

async function makeLink(withInventories: boolean): Promise<Outcome<Link>> {
  const chosen = files.value.filter((file) => withInventories || file.kind !== "inventory");
  try {
    const whole = { ...workspace.value, files: chosen.length > 0 ? chosen : blankWorkspace().files };
    const { workspace: shared, removed } = await checker.withoutSecrets(whole);
    const values = Object.keys(shared.variables).length;
    const holds = shared.files.map((file) => file.path);
    if (values > 0) holds.push(plural(values, "variable"));
    if (shared.planner) holds.push("the planner's form");
    return { answer: { url: new URL(`#${await encodeLink(shared)}`, location.href).href, holds, removed } };
  } catch (error) {
    return { problem: `No link was made. ${(error as Error).message}` };
  }
}

export function Share() {
  const withInventories = useSignal(true);
  const link = useSignal<Outcome<Link> | undefined>(undefined);
  useEffect(() => {
    const asked = withInventories.value;
    void makeLink(asked).then((made) => {
      if (asked === withInventories.value) link.value = made;
    });
  }, [withInventories.value]);

  const made = link.value?.answer;
  return (
    <>
      <p class="muted">Nothing is uploaded: the link holds your files, for anyone who has it.</p>
      {link.value?.problem && <Problem text={link.value.problem} />}
      {made && (
        <>
          <div class="row">
            <input
              class="input"
              aria-label="Link"
              readOnly
              value={made.url}
              onFocus={(event) => event.currentTarget.select()}
            />
            <CopyButton label="Copy link" look="primary" text={() => made.url} />
          </div>
          <p>It holds {made.holds.join(", ")}.</p>
          <div class="removed">
            <ShieldCheck />
            <div>
              <b>
                {made.removed.length > 0 ? "Secrets were removed from the link" : "No secrets were found"}
              </b>
              <ul>
                {made.removed.map((what) => (
                  <li key={what}>{what}</li>
                ))}
              </ul>
              <small>
                Secret data, bootstrap files, cloud-init and secret-looking values never go into a link. Names
                and ids do.
              </small>
            </div>
          </div>
        </>
      )}
      {files.value.some((file) => file.kind === "inventory") && (
        <Checkbox
          label="Include inventories, which name your cloud account and its resources"
          checked={withInventories.value}
          onChange={(checked) => {
            link.value = undefined;
            withInventories.value = checked;
          }}
        />
      )}
    </>
  );
}
