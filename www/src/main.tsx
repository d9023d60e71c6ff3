import { effect } from "@preact/signals";
import { render } from "preact";
import "./styles/theme.css";
import "./styles/controls.css";
import { App } from "./App";
import { keepAnalysing } from "./checker/analysis";
import { clusterChoice } from "./map/clusters";
import { selection } from "./map/state";
import { keepProposing } from "./planner/state";
import { panel } from "./ui/view";
import { followAddress } from "./workspace/navigation";
import { keepSaving } from "./workspace/saving";
import { generation, workspace } from "./workspace/store";

effect(() => {
  if (generation.value === 0) return;
  selection.value = undefined;
  clusterChoice.value = "";
  panel.value = workspace.peek().planner ? "planner" : "findings";
});
followAddress();
void keepAnalysing();
keepProposing();
keepSaving();
render(<App />, document.getElementById("app") as HTMLElement);
