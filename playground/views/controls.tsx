/** The page's few kinds of control, all on the browser's own elements, which brings their keyboard handling. */
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useState } from "preact/hooks";

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  choices: (readonly [value: Value, text: ComponentChildren])[];
  onChange(value: Value): void;
  class?: string;
}

export function Select<Value>(props: ChoiceProps<Value> & { title?: string }): JSX.Element {
  const { label, title = label, value, choices, onChange, class: name } = props;
  return (
    <select
      class={name}
      aria-label={label}
      title={title}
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

interface CopyProps {
  label: string;
  /** When this changes, what was copied is out of date. */
  subject: unknown;
  /** Nothing is copied if it gives undefined. */
  getText(): Promise<string | undefined> | string;
  /** What to do by hand instead. */
  fallback: string;
}

export function CopyButton({ label, subject, getText, fallback }: CopyProps): JSX.Element {
  const [outcome, setOutcome] = useState<string>();
  useEffect(() => setOutcome(undefined), [subject]);
  const copy = async (): Promise<void> => {
    const text = await getText();
    if (text === undefined) return;
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page that is not on HTTPS has no clipboard.
      setOutcome(fallback);
    }
  };
  return (
    <button onClick={copy} aria-live="polite">
      {outcome ?? label}
    </button>
  );
}

export function entriesOf<Key extends string, Value>(record: Record<Key, Value>): [Key, Value][] {
  return Object.entries(record) as [Key, Value][];
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}
