/** The page's few kinds of control, all on the browser's own elements, which brings their keyboard handling. */
import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: (readonly [value: Value, text: ComponentChildren])[];
  onChange(value: Value): void;
  class?: string;
}

export function Select<Value>({ label, value, choices, onChange, class: name }: ChoiceProps<Value>): JSX.Element {
  return (
    <select
      class={name}
      aria-label={label}
      title={label}
      value={String(value)}
      onChange={({ currentTarget }) => onChange(choices[currentTarget.selectedIndex][0])}
    >
      {choices.map(([choice, text]) => (
        <option value={String(choice)}>{text}</option>
      ))}
    </select>
  );
}

/** Radio buttons, which the class makes into tabs, segments or a list. */
export function Radios<Value>({ label, value, choices, onChange, class: name }: ChoiceProps<Value>): JSX.Element {
  const group = useId();
  return (
    <div class={`radios ${name}`} role="radiogroup" aria-label={label}>
      {choices.map(([choice, text]) => (
        <label>
          <input type="radio" name={group} checked={choice === value} onChange={() => onChange(choice)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Toggle({
  label,
  value,
  onChange,
}: {
  label: string;
  value: boolean;
  onChange(value: boolean): void;
}): JSX.Element {
  return (
    <label class="toggle">
      <input type="checkbox" checked={value} onChange={({ currentTarget }) => onChange(currentTarget.checked)} />
      {label}
    </label>
  );
}

export function entriesOf<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}
