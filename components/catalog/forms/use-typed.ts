import { useState } from "react";

/** Holds what is typed in a form's fields, and reports it after each change. */
export function useTyped<Typed>(initial: Typed, report: (typed: Typed) => void) {
  const [typed, setTyped] = useState(initial);

  function edit(change: Partial<Typed>) {
    const next = { ...typed, ...change };
    setTyped(next);
    report(next);
  }
  return [typed, edit] as const;
}
