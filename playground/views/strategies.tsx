/** Choosing the ABI strategies. */
import type { JSX } from "preact";
import { STRATEGIES, type Strategies } from "../../driver/api.ts";
import { isAmd, type Side, SIDES, type State, type Update } from "../state.ts";
import { entriesOf, Radios, Select } from "./controls.tsx";

/** As the command line has them. */
const FLAGS: Record<keyof Strategies, string> = {
  coerce: "coerce",
  structArgs: "struct-args",
  arrays: "arrays",
  addressMap: "address-map",
};

/** The tooltip of each. */
const MEANINGS: { [Choice in keyof Strategies]: Record<Strategies[Choice], string> } = {
  coerce: {
    none: "a kernel's pointer arguments stay generic",
    backend: "a pass casts them to global",
    frontend: "they are global from the start",
  },
  structArgs: {
    direct: "a struct argument arrives as a value",
    copy: "each thread copies it",
    "in-place": "it is read where it is, if it is only loaded from",
    split: "only the fields that are written are copied",
  },
  arrays: {
    memory: "an indexed private array stays in private memory",
    registers: "it goes to registers",
    shared: "it goes to shared memory",
    auto: "whichever should cost least",
  },
  addressMap: { "generic-zero": "address space 0 is generic", "private-zero": "address space 0 is private" },
};

export function SideBadge({ side }: { side: Side }): JSX.Element {
  return (
    <b class="badge" data-side={SIDES[side]}>
      {SIDES[side]}
    </b>
  );
}

/** With a `side`, it is that one's, and stresses where the other differs. Without, the user picks the side. */
export function StrategyPicker({ state, update, side }: { state: State; update: Update; side?: Side }): JSX.Element {
  const shown = side ?? state.side;
  const [own, other] = [state.strategies[shown], state.strategies[1 - shown]];
  const choose = (choice: keyof Strategies, value: string): void =>
    update({ strategies: state.strategies.with(shown, { ...own, [choice]: value }) as State["strategies"] });
  return (
    <div class="strategies" role="group" aria-label={`Strategies ${SIDES[shown]}`}>
      {side === undefined ? (
        <div class="field">
          <span>strategy</span>
          <Radios<Side>
            class="segments"
            label="Strategies"
            value={shown}
            choices={[
              [0, SIDES[0]],
              [1, SIDES[1]],
            ]}
            onChange={(side) => update({ side })}
          />
        </div>
      ) : (
        <SideBadge side={side} />
      )}
      {entriesOf(FLAGS)
        .filter(([choice]) => choice !== "addressMap" || isAmd(state))
        .map(([choice, flag]) => (
          <label class={side !== undefined && own[choice] !== other[choice] ? "field differs" : "field"}>
            <span>{flag}</span>
            <Select<string>
              label={flag}
              title={Object.entries(MEANINGS[choice])
                .map((entry) => entry.join(": "))
                .join("\n")}
              value={own[choice]}
              choices={STRATEGIES[choice].map((value) => [value, value])}
              onChange={(value) => choose(choice, value)}
            />
          </label>
        ))}
    </div>
  );
}
