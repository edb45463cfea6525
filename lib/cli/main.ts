// A command's own code is imported once it is chosen: loading them all would take longer than most of them run.
import { isGatehouseError } from "@/lib/core/errors";
import { consoleLog } from "@/lib/core/log";
import { packageVersion } from "@/lib/core/package-root";
import { isMisuse, parseCommand } from "./arguments";
import { type AuditCommand, parseAuditCommand } from "./audit-arguments";
import { parseHostCommand } from "./claude-code/arguments";
import { type FileCommand, parseFileCommand } from "./file-arguments";
import { help } from "./help";
import { Lifetime } from "./lifetime";
import type { LoadConsole } from "./start";
import type { Invocation } from "./storage";
import { parseUpkeepCommand, type UpkeepCommand } from "./upkeep-arguments";

/** Runs one command to its end, and returns the exit status: 1 for a failure, 2 for a wrong command line. */
export async function runCommandLine(args: string[], loadConsole: LoadConsole): Promise<number> {
  const lifetime = new Lifetime();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => lifetime.end());
  try {
    const hostCommand = parseHostCommand(args);
    if (hostCommand) return await (await import("./claude-code/run")).runHostCommand(hostCommand);
    const upkeepCommand = parseUpkeepCommand(args);
    if (upkeepCommand) return await runUpkeepCommand(upkeepCommand, await invoke(lifetime));
    const fileCommand = parseFileCommand(args);
    if (fileCommand) return await runFileCommand(fileCommand, await invoke(lifetime));
    const auditCommand = parseAuditCommand(args);
    if (auditCommand) return await runAuditCommand(auditCommand, await invoke(lifetime));
    await dispatch(args, loadConsole, lifetime);
    return 0;
  } catch (error) {
    return report(error);
  } finally {
    await lifetime.unwind();
  }
}

async function invoke(lifetime: Lifetime): Promise<Invocation> {
  const { takeEnvironment } = await import("./environment");
  return { environment: takeEnvironment(process.env), lifetime };
}

async function runUpkeepCommand(command: UpkeepCommand, invocation: Invocation): Promise<number> {
  if (command.name === "rotate-key")
    await (await import("./rotate-key")).runRotateKey(command.dataDir, invocation);
  else if (command.name === "backup") await (await import("./backup")).runBackup(command, invocation);
  else await (await import("./backup")).runRestore(command, invocation);
  return 0;
}

async function runFileCommand(command: FileCommand, invocation: Invocation): Promise<number> {
  if (command.name === "replay")
    return (await import("./policy-replay")).runPolicyReplay(command, invocation);
  if (command.name === "policy") return (await import("./policy-test")).runPolicyTest(command, invocation);
  if (command.action === "validate")
    return (await import("./config-validate")).runValidate(command, invocation);
  return (await import("./config")).runConfigCommand(command, invocation);
}

async function runAuditCommand(command: AuditCommand, invocation: Invocation): Promise<number> {
  if (command.action === "verify")
    return (await import("./audit-verify")).runVerify(command, invocation.lifetime.interruption);
  await (await import("./audit")).printFromLog(command, invocation);
  return 0;
}

async function dispatch(args: string[], loadConsole: LoadConsole, lifetime: Lifetime): Promise<void> {
  const command = parseCommand(args);
  if (command.name === "help") return console.log(help());
  if (command.name === "version") return console.log(packageVersion());

  if (command.name === "start" && command.demo) {
    // The demo has a database and a key of its own, whatever is set for the real installation.
    delete process.env.DATABASE_URL;
    delete process.env.GATEHOUSE_SECRET;
  }
  const invocation = await invoke(lifetime);
  if (command.name === "reset-password")
    return (await import("./reset-password")).resetPassword(command, invocation);

  await (await import("./start")).start(command, invocation, loadConsole);
  const failure = await lifetime.ended;
  if (failure) throw failure;
  invocation.environment.log.info("Gatehouse is stopping.");
}

function report(error: unknown): number {
  // The system's own errors name a call and a path, and nothing else.
  const printable = isGatehouseError(error) || (error instanceof Error && "syscall" in error);
  if (printable) console.error(`gatehouse: ${error.message}`);
  else consoleLog.error("Gatehouse", error);
  return isMisuse(error) ? 2 : 1;
}
