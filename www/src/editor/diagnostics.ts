import type { Diagnostic } from "@codemirror/lint";
import type { Location, Report } from "netfit";
import { applyFix } from "../checker/analysis";
import { fixLabel, plain, showDialog } from "../ui/view";
import type { WorkFile } from "../workspace/workspace";
import { spansIn } from "./positions";

const MOST_UNDERLINED = 1000;

export function diagnosticsOf(report: Report, file: WorkFile): Diagnostic[] {
  const spanOf = spansIn(file.text);
  // A mistake in a whole block is marked on its first line.
  const marked = (location: Location) => {
    const { from, to } = spanOf(location);
    const lineEnd = file.text.indexOf("\n", from);
    return { from, to: lineEnd < 0 ? to : Math.min(to, lineEnd) };
  };
  const isHere = (location: Location) => location.file === file.path;

  const findings = report.findings.flatMap(({ locations, rule, severity, message, fixes }) =>
    locations.filter(isHere).map((location): Diagnostic => {
      const common = { ...marked(location), source: rule };
      if (location !== locations[0]) {
        return {
          ...common,
          severity: "hint",
          message: location.label ? `${location.label}: ${message}` : message,
        };
      }
      const actions = [
        ...fixes.map((fix) => ({ name: fixLabel(fix), apply: () => applyFix(fix) })),
        { name: "Explain", apply: () => showDialog({ name: "rules", rule }) },
      ];
      return { ...common, severity, message, actions };
    }),
  );
  const unchecked = report.unchecked.flatMap(({ locations, id, reason }) =>
    locations
      .filter(isHere)
      .map(
        (location): Diagnostic => ({ ...marked(location), severity: "info", source: id, message: reason }),
      ),
  );
  return [...findings, ...unchecked]
    .slice(0, MOST_UNDERLINED)
    .map((diagnostic) => ({ ...diagnostic, message: plain(diagnostic.message) }));
}
