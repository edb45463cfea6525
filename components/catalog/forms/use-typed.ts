import { useRef, useState } from "react";

/** Holds what is typed in a form's fields, and reports it after each change. */
export function useTyped<Typed>(initial: Typed, report: (typed: Typed) => void) {
  const [typed, setTyped] = useState(initial);
  // An edit may come from an answer that was asked for several keystrokes ago.
  const latest = useRef(typed);

  function edit(change: Partial<Typed> | ((latest: Typed) => Partial<Typed>)) {
    latest.current = {
      ...latest.current,
      ...(typeof change === "function" ? change(latest.current) : change),
    };
    setTyped(latest.current);
    report(latest.current);
  }
  return [typed, edit] as const;
}
