import { FilePlus, Trash2 } from "lucide-preact";
import { Button } from "../ui/Button";
import { firstParagraph, InlineMarkdown } from "../ui/Prose";
import { showDialog } from "../ui/view";
import { type Example, examples } from "../workspace/examples";
import { goTo, openBlank, openDraft } from "../workspace/navigation";
import { allDrafts, discard } from "../workspace/saving";
import { draftId } from "../workspace/store";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

const closing = (act: () => void) => () => {
  showDialog(undefined);
  act();
};

export function Examples() {
  const drafts = allDrafts();
  const hasInventory = ({ workspace }: Example) => workspace.files.some((file) => file.kind === "inventory");
  return (
    <>
      <div class="row">
        <p class="muted grow">
          Whatever you edit is kept in this browser, without its secrets, and listed here.
        </p>
        <Button icon={FilePlus} label="Start empty" onClick={closing(openBlank)} />
      </div>
      {drafts.length > 0 && <h3>Your work</h3>}
      <ul class="gallery">
        {drafts.map((draft) => (
          <li key={draft.id} class="draft">
            <button type="button" class="card" onClick={closing(() => openDraft(draft))}>
              <b>{draft.workspace.title}</b> <span class="muted">Edited {when.format(draft.savedAt)}</span>
            </button>
            {draft.id === draftId.value ? (
              <span class="chip">open</span>
            ) : (
              <Button
                icon={Trash2}
                label={`Delete ${draft.workspace.title}`}
                bare
                onClick={() => discard(draft)}
              />
            )}
          </li>
        ))}
      </ul>
      <Gallery title="A new network" examples={examples.filter((example) => !hasInventory(example))} />
      <Gallery title="An existing network, with its inventory" examples={examples.filter(hasInventory)} />
    </>
  );
}

function Gallery({ title, examples }: { title: string; examples: Example[] }) {
  return (
    <>
      <h3>{title}</h3>
      <ul class="gallery">
        {examples.map(({ name, readme, workspace }) => (
          <li key={name}>
            <button
              type="button"
              class="card"
              data-example={name}
              onClick={closing(() => goTo(`example=${name}`))}
            >
              <b>
                <InlineMarkdown text={workspace.title} />
              </b>{" "}
              <span class="muted abstract">
                <InlineMarkdown text={firstParagraph(readme)} />
              </span>
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
