import { CircleAlert, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Prose } from "./Prose";

/** Why there is no answer. */
export function Problem({ text }: { text: string }) {
  return (
    <div class="problem" role="alert">
      <CircleAlert />
      <p>
        <Prose text={text} />
      </p>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: "good";
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, tone, children }: EmptyProps) {
  return (
    <div class={`empty ${tone ?? ""}`}>
      <Icon />
      <h3>{title}</h3>
      {children}
    </div>
  );
}
