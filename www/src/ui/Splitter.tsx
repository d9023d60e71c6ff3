import type { Signal } from "@preact/signals";

const LEAST = 20;
const MOST = 55;

export function Splitter({ percent, label }: { percent: Signal<number>; label: string }) {
  const moveTo = (wanted: number) => {
    percent.value = Math.min(MOST, Math.max(LEAST, wanted));
  };
  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(percent.value)}
      onKeyDown={({ key }) => moveTo(percent.value + ({ ArrowLeft: -2, ArrowRight: 2 }[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId)) moveTo((100 * clientX) / innerWidth);
      }}
    />
  );
}
