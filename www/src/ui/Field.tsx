import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface InputProps {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  masked?: boolean;
}

/** For addresses and names, which no browser should correct or remember. */
export function TextInput({
  onChange,
  masked,
  ...rest
}: InputProps & { id?: string; "aria-label"?: string }) {
  return (
    <input
      {...rest}
      class={masked ? "input masked" : "input"}
      autocomplete="off"
      autocapitalize="off"
      spellcheck={false}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function Field({ label, hint, ...input }: InputProps & { label: string; hint?: ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <TextInput id={id} {...input} />
      {hint && <small>{hint}</small>}
    </div>
  );
}

interface SelectProps<Value> {
  label: string;
  showLabel?: boolean;
  value: Value;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({
  label,
  showLabel,
  value,
  options,
  onChange,
}: SelectProps<Value>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id} class={showLabel ? undefined : "unseen"}>
        {label}
      </label>
      <select
        id={id}
        class="input"
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Checkbox(props: { label: string; checked: boolean; onChange: (checked: boolean) => void }) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}
