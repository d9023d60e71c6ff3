import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { intersects } from "../address/range";
import { choose, clusters } from "../map/clusters";
import { entriesBySubject, lookup } from "../map/state";
import { type Axis, axisFor } from "./axis";
import { type Bar, type FleetRow, fleetRows } from "./rows";

const MOST_NAMED = 3;

const allRows = computed(() =>
  fleetRows(
    clusters.value.map(({ key, title }) => ({ key, title, entries: entriesBySubject.value.get(key) ?? [] })),
  ),
);

const isShared = ({ holders }: Bar) => holders.size > 1;
const overlaps = ({ bars }: FleetRow) => bars.some(isShared);

export function Chart({
  matches,
  onlyOverlaps,
}: {
  matches: (text: string) => boolean;
  onlyOverlaps: boolean;
}) {
  const textOf = ({ title, bars }: FleetRow) => [title, ...bars.map(({ block }) => block.text)].join(" ");
  const rows = allRows.value.filter((row) => matches(textOf(row)) && (!onlyOverlaps || overlaps(row)));
  const axis = axisFor(rows.flatMap(({ bars }) => bars.map(({ block }) => block.range)));
  if (rows.length === 0) return <p class="muted nothing">No cluster matches.</p>;
  return (
    <div class="chart">
      <div class="fleet-row axis" aria-hidden>
        <span>
          {rows.length} of {allRows.value.length}
        </span>
        <span class="track">
          {axis.ticks.map(({ left, label }) => (
            <span key={label} style={{ left: `${left}%` }}>
              {label}
            </span>
          ))}
        </span>
      </div>
      {rows.map((row) => (
        <Row key={row.key} look={lookOf(row, axis)} />
      ))}
    </div>
  );
}

function describe({ block, holders, severity }: Bar, title: string): string {
  const own = `${block.name} ${block.text}`;
  const names: string[] = [];
  for (const holder of holders) {
    if (holder !== title && names.push(holder) === MOST_NAMED) break;
  }
  if (names.length === 0) return own;
  const more = holders.size - 1 - names.length;
  return `${own}, ${severity ? "overlaps" : "shared with"} ${names.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

/** To a fraction of a pixel, so that a change to one cluster moves few of the others. */
const percent = (share: number) => `${Math.round(share * 20) / 20}%`;

/** All that a row shows. */
function lookOf(row: FleetRow, axis: Axis) {
  const { key, title, bars } = row;
  const severity = (bars.find((bar) => bar.severity === "error") ?? bars.find((bar) => bar.severity))
    ?.severity;
  const isLookedUp = ({ block }: Bar) => lookup.value && intersects(lookup.value.range, block.range);
  const lookOfBar = (bar: Bar) => {
    const { left, width } = axis.place(bar.block.range);
    const classes = [
      `role-${bar.block.role}`,
      bar.isRouted && "routed",
      isShared(bar) && "shared",
      bar.severity,
      isLookedUp(bar) && "found",
    ];
    const style = { left: percent(left), width: percent(width) };
    return { classes: classes.filter(Boolean).join(" "), style, text: describe(bar, title) };
  };
  const network = bars.find((bar) => bar.isRouted)?.block.text ?? "no known network";
  return { key, title, network, severity, overlaps: overlaps(row), bars: bars.map(lookOfBar) };
}

/** It is drawn again only if it looks different. */
function Row({ look }: { look: ReturnType<typeof lookOf> }) {
  const { key, title, network, severity, bars } = look;
  return useMemo(
    () => (
      <button type="button" class="fleet-row" onClick={() => choose(key)}>
        <span class="who">
          <b class="clip" title={title}>
            {title}
          </b>{" "}
          <span class="row">
            <span class="cidr clip">{network}</span>{" "}
            {look.overlaps && <span class={`chip ${severity ?? ""}`}>{severity ? "overlap" : "shared"}</span>}
          </span>
        </span>{" "}
        <span class="track">
          {bars.map(({ classes, style, text }, position) => (
            <span key={position} class={classes} style={style} title={text}>
              <span class="unseen">{text}. </span>
            </span>
          ))}
        </span>
      </button>
    ),
    [JSON.stringify(look)],
  );
}
