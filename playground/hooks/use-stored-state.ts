/** The state, kept in step with the address bar. */
import { useEffect, useRef, useState } from "preact/hooks";
import { LinkError, readLink, writeLink } from "../link.ts";
import { SAMPLES } from "../samples.ts";
import type { State, Update } from "../state.ts";

const SAVE_MILLISECONDS = 300;

export interface StoredState {
  /** Undefined while the first link is being read. */
  state: State | undefined;
  update: Update;
  /** Replaces all of it. The browser's Back button undoes that. */
  open(state: State): Promise<void>;
  /** Brings the address up to date at once, and says whether that worked. */
  save(): Promise<boolean>;
  /** How often all of it has been replaced. */
  openings: number;
  /** Why a link could not be read or written. */
  trouble: string | undefined;
}

export function useStoredState(): StoredState {
  const [state, setState] = useState<State>();
  const [trouble, setTrouble] = useState<string>();
  const [openings, setOpenings] = useState(0);
  const latest = useRef<State | undefined>(undefined);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  // The fragment that was last read or written. If the address has another, it is about to be read.
  const known = useRef("");
  // The next address is a new entry in the history, so as not to overwrite a damaged link or an earlier text.
  const keepsAddress = useRef(false);

  const show = (next: State): void => {
    clearTimeout(timer.current);
    setState((latest.current = next));
  };

  const replace = (next: State): void => {
    show(next);
    setOpenings((count) => count + 1);
  };

  const complain = (thrown: unknown): void => {
    if (!(thrown instanceof LinkError)) throw thrown;
    setTrouble(thrown.message);
  };

  const save = async (): Promise<boolean> => {
    const saved = latest.current!;
    const fragment = await writeLink(saved).catch(complain);
    if (!fragment || saved !== latest.current || location.hash !== known.current) return false;
    history[keepsAddress.current ? "pushState" : "replaceState"](null, "", fragment);
    known.current = fragment;
    keepsAddress.current = false;
    setTrouble(undefined);
    return true;
  };

  const load = async (): Promise<void> => {
    clearTimeout(timer.current);
    setTrouble(undefined);
    const { hash } = location;
    const linked = hash ? await readLink(hash).catch(complain) : SAMPLES[0].state;
    if (hash !== location.hash) return;
    known.current = hash;
    keepsAddress.current = !linked;
    replace(linked ?? latest.current ?? SAMPLES[0].state);
  };

  useEffect(() => {
    void load();
    addEventListener("hashchange", load);
    return () => removeEventListener("hashchange", load);
  }, []);

  const update: Update = (changes) => {
    show({ ...latest.current!, ...changes });
    timer.current = setTimeout(save, SAVE_MILLISECONDS);
  };

  const open = async (next: State): Promise<void> => {
    await save();
    keepsAddress.current = true;
    replace(next);
    await save();
  };

  return { state, update, open, save, openings, trouble };
}
