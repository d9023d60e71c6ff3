import { useSignal } from "@preact/signals";
import { Play } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { loadPages } from "../checker/pages";
import { Button } from "../ui/Button";
import { Problem } from "../ui/Callout";
import { TextInput } from "../ui/Field";
import { Markdown } from "../ui/Prose";
import { useAnswer } from "../ui/useAnswer";
import { showDialog } from "../ui/view";
import { ruleExample } from "../workspace/examples";
import { goTo } from "../workspace/navigation";

export function Rules({ id }: { id: string | undefined }) {
  const query = useSignal("");
  const { outcome } = useAnswer(loadPages, []);
  const pages = outcome?.answer ?? [];
  const words = query.value.toLowerCase().split(/\s+/);
  const holdsAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const matches = pages
    .filter(({ id, doc }) => holdsAll(`${id} ${doc}`))
    .sort((a, b) => Number(holdsAll(b.id)) - Number(holdsAll(a.id)) || a.id.localeCompare(b.id));
  const rule = pages.find((rule) => rule.id === id) ?? matches[0];
  const list = useRef<HTMLUListElement>(null);
  useEffect(
    () => list.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "center" }),
    [outcome],
  );
  const search = (text: string) => {
    query.value = text;
    showDialog({ name: "rules" });
  };
  const tryOut = (fragment: string) => {
    showDialog(undefined);
    goTo(fragment);
  };
  if (outcome && !outcome.answer) return <Problem text={outcome.problem} />;
  return (
    <>
      <div class="index">
        <TextInput
          aria-label="Search rules"
          placeholder="Search the rules' text"
          value={query.value}
          onChange={search}
        />
        <ul ref={list}>
          {matches.map(({ id, severity }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={id === rule?.id}
                onClick={() => showDialog({ name: "rules", rule: id })}
              >
                <span class={`dot ${severity}`} /> {id}
              </button>
            </li>
          ))}
        </ul>
      </div>
      {rule ? (
        <article key={rule.id} aria-label={rule.id}>
          <div class="row wrap">
            <h3 class="cidr grow">
              {rule.id} <span class={`chip ${rule.severity}`}>{rule.severity}</span>
            </h3>
            {rule.severity !== "unchecked" &&
              (["bad", "good"] as const).map((variant) => (
                <Button
                  key={variant}
                  icon={Play}
                  label={`Open the ${variant} example`}
                  look="small"
                  disabled={!ruleExample(rule.id, rule.doc, variant)}
                  onClick={() => tryOut(`rule=${rule.id}${variant === "good" ? "/good" : ""}`)}
                />
              ))}
          </div>
          <Markdown text={rule.doc} />
        </article>
      ) : (
        outcome && <p class="muted">No rule matches.</p>
      )}
    </>
  );
}
