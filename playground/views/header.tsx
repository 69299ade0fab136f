/** The top of the page: the samples, what to look at in the open one, and sharing. */
import type { JSX } from "preact";
import type { StoredState } from "../hooks/use-stored-state.ts";
import { sampleOf, SAMPLES } from "../samples.ts";
import type { State } from "../state.ts";
import { CopyButton } from "./controls.tsx";

const GROUPS = [...new Set(SAMPLES.map(({ group }) => group))];

export function Header({ state, open, save, trouble }: StoredState & { state: State }): JSX.Element {
  const sample = sampleOf(state);
  const link = async (): Promise<string | undefined> => ((await save()) ? location.href : undefined);
  return (
    <header>
      <h1>
        <img src="icon.svg" alt="" />
        hiplet <span>playground</span>
      </h1>
      <select
        aria-label="Sample"
        value={sample?.title ?? ""}
        onChange={({ currentTarget }) => open(SAMPLES.find(({ title }) => title === currentTarget.value)!.state)}
      >
        <option value="" disabled hidden>
          Open a sample…
        </option>
        {GROUPS.map((name) => (
          <optgroup label={name}>
            {SAMPLES.filter(({ group }) => group === name).map(({ title }) => (
              <option value={title}>{title}</option>
            ))}
          </optgroup>
        ))}
      </select>
      {trouble ? (
        <p class="hint trouble" role="alert">
          {trouble}
        </p>
      ) : (
        <p class="hint">{sample?.hint.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</p>
      )}
      <CopyButton label="Copy link" subject={state} getText={link} fallback="Copy the address bar" />
    </header>
  );
}
