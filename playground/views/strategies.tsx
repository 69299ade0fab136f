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
              value={own[choice]}
              choices={STRATEGIES[choice].map((value) => [value, value])}
              onChange={(value) => choose(choice, value)}
            />
          </label>
        ))}
    </div>
  );
}
