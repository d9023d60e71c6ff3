import { useSignal } from "@preact/signals";
import { Check, Copy, type LucideIcon } from "lucide-preact";
import { notify } from "./notices";

interface ButtonProps {
  label: string;
  icon?: LucideIcon;
  look?: "primary" | "quiet" | "small";
  /** Shows the icon alone. */
  bare?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function Button({ label, icon: Icon, look, bare, disabled, onClick }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${bare ? "bare quiet" : (look ?? "")}`}
      title={bare ? label : undefined}
      disabled={disabled}
      onClick={onClick}
    >
      {Icon && <Icon />}
      <span class={bare ? "unseen" : "label"}>{label}</span>
    </button>
  );
}

export function CopyButton({ text, label, ...rest }: Omit<ButtonProps, "onClick"> & { text: () => string }) {
  const copied = useSignal(false);
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text());
      copied.value = true;
      setTimeout(() => {
        copied.value = false;
      }, 1500);
    } catch {
      notify({ tone: "error", text: "The browser refused to copy. Select the text and copy it by hand." });
    }
  };
  return (
    <Button
      {...rest}
      icon={copied.value ? Check : Copy}
      label={copied.value ? "Copied" : label}
      onClick={copy}
    />
  );
}
