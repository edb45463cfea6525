import { type Finding, hole, note } from "./finding";
import type { Layers } from "./layers";

export function checkBypass(layers: Layers): Finding[] {
  if (layers.value("permissions.disableBypassPermissionsMode")?.value === "disable") return [];

  const disable = 'permissions.disableBypassPermissionsMode to "disable"';
  const mode = layers.value("permissions.defaultMode");
  if (mode?.value !== "bypassPermissions") {
    const problem = "--dangerously-skip-permissions can still switch off Claude Code's own prompts.";
    return [note("bypass-available", undefined, problem, `Set ${disable}.`)];
  }
  const problem =
    mode.scope === "project"
      ? "The project asks for bypass mode. Newer versions of Claude Code ignore that, and older ones ask nothing."
      : "Claude Code starts in bypass mode, where it asks nothing before it acts.";
  return [
    hole("bypass-mode", mode.file, problem, `Choose another permissions.defaultMode, and set ${disable}.`),
  ];
}
