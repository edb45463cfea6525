export interface Finding {
  /** Stable, for scripts. */
  id: string;
  /** A hole lets something past the gate or the sandbox. A note is a risk that may well be intended. */
  level: "hole" | "note";
  /** Null if the fault is that no file says anything. */
  file: string | null;
  problem: string;
  fix: string;
}

export const RUN_INSTALL = "Run gatehouse install claude-code.";

function finding(level: Finding["level"]) {
  return (id: string, file: string | undefined, problem: string, fix: string): Finding => ({
    id,
    level,
    file: file ?? null,
    problem,
    fix,
  });
}

export const hole = finding("hole");
export const note = finding("note");
