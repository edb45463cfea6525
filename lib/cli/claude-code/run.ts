import { stat } from "node:fs/promises";
import { setupFailed } from "@/lib/core/errors";
import { type Audit, auditSettings } from "@/lib/hardening/doctor/audit";
import { printable } from "@/lib/hardening/printable";
import { counted, printLines } from "../output";
import type { HostCommand } from "./arguments";
import { install, uninstall } from "./install";

const HAS_HOLES = 3;

/** Resolves to the exit status. */
export async function runHostCommand(command: HostCommand): Promise<number> {
  const { project } = command.machine;
  if (!(await stat(project).catch(() => undefined))?.isDirectory())
    throw setupFailed(`There is no folder ${project}.`);
  if (command.name === "doctor") return doctor(command);
  await (command.name === "install" ? install(command, process.env) : uninstall(command));
  return 0;
}

async function doctor({ machine, scope, json }: HostCommand): Promise<number> {
  const audit = await auditSettings(machine, scope);
  const holes = audit.findings.filter(({ level }) => level === "hole").length;
  await printLines(
    json ? [JSON.stringify({ holes, ...audit }, null, 2)] : describe(audit, holes).map(printable),
  );
  return holes > 0 ? HAS_HOLES : 0;
}

function describe({ files, findings }: Audit, holes: number): string[] {
  return [
    ...(files.length > 0 ? files.map((file) => `Read ${file}`) : ["Found no settings of Claude Code."]),
    "",
    ...findings.flatMap(({ level, id, file, problem, fix }) => [
      `${level === "hole" ? "Hole" : "Note"}: ${id}${file ? ` in ${file}` : ""}`,
      `  ${problem}`,
      `  Fix: ${fix}`,
      "",
    ]),
    `${counted(holes, "hole")}, ${counted(findings.length - holes, "note")}.`,
  ];
}
