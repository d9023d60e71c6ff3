import { answer } from "../checker/analysis";
import { worstOf } from "../map/blocks";
import { Planner } from "../planner/Planner";
import { Tabs } from "../ui/Tabs";
import { type Panel, panel, showPanel } from "../ui/view";
import { Findings } from "./Findings";
import { Ownership } from "./Ownership";
import "./panels.css";
import { Variables } from "./Variables";

const PANELS = {
  findings: { name: "Findings", View: Findings },
  planner: { name: "Planner", View: Planner },
  ownership: { name: "Ownership", View: Ownership },
  variables: { name: "Variables", View: Variables },
};

export function ToolsPane() {
  const findings = answer.value?.report.findings ?? [];
  const counts: Partial<Record<Panel, number>> = {
    findings: findings.length,
    variables: answer.value?.variables.length,
  };
  const tabs = (Object.keys(PANELS) as Panel[]).map((id) => ({
    id,
    content: (
      <>
        {PANELS[id].name}{" "}
        {!!counts[id] && (
          <span class={`count ${id === "findings" ? worstOf(findings) : ""}`}>{counts[id]}</span>
        )}
      </>
    ),
  }));
  const { name, View } = PANELS[panel.value];
  return (
    <section id="tools" class="pane" aria-label="Findings and tools">
      <div class="bar">
        <Tabs label="Tools" tabs={tabs} current={panel.value} onChoose={showPanel} />
      </div>
      <div class="panel" role="tabpanel" aria-label={name}>
        <View />
      </div>
    </section>
  );
}
