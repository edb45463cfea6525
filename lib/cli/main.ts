import { isGatehouseError } from "@/lib/core/errors";
import { consoleLog } from "@/lib/core/log";
import { packageVersion } from "@/lib/core/package-root";
import { isMisuse, parseCommand, type StartCommand } from "./arguments";
import { runAuditCommand } from "./audit";
import { parseAuditCommand } from "./audit-arguments";
import { runBackup, runRestore } from "./backup";
import { parseHostCommand } from "./claude-code/arguments";
import { runHostCommand } from "./claude-code/run";
import { runConfigCommand } from "./config";
import { takeEnvironment } from "./environment";
import { type FileCommand, parseFileCommand } from "./file-arguments";
import { help } from "./help";
import { Lifetime } from "./lifetime";
import { runPolicyReplay } from "./policy-replay";
import { runPolicyTest } from "./policy-test";
import { resetPassword } from "./reset-password";
import { runRotateKey } from "./rotate-key";
import type { Invocation } from "./storage";
import { parseUpkeepCommand, type UpkeepCommand } from "./upkeep-arguments";

/** Resolves once the server is up. It is passed in because it joins `lib` to `app`, which `lib` cannot see. */
type StartServer = (command: StartCommand, invocation: Invocation) => Promise<void>;

/** Runs one command to its end, and returns the exit status: 1 for a failure, 2 for a wrong command line. */
export async function runCommandLine(args: string[], startServer: StartServer): Promise<number> {
  const lifetime = new Lifetime();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => lifetime.end());
  try {
    const hostCommand = parseHostCommand(args);
    if (hostCommand) return await runHostCommand(hostCommand);
    const upkeepCommand = parseUpkeepCommand(args);
    if (upkeepCommand) return await runUpkeepCommand(upkeepCommand, lifetime);
    const fileCommand = parseFileCommand(args);
    if (fileCommand) return await runFileCommand(fileCommand, lifetime);
    const auditCommand = parseAuditCommand(args);
    if (auditCommand)
      return await runAuditCommand(auditCommand, { environment: takeEnvironment(process.env), lifetime });
    await dispatch(args, startServer, lifetime);
    return 0;
  } catch (error) {
    return report(error);
  } finally {
    await lifetime.unwind();
  }
}

async function runUpkeepCommand(command: UpkeepCommand, lifetime: Lifetime): Promise<number> {
  const invocation = { environment: takeEnvironment(process.env), lifetime };
  if (command.name === "rotate-key") await runRotateKey(command.dataDir, invocation);
  else await (command.name === "backup" ? runBackup : runRestore)(command, invocation);
  return 0;
}

function runFileCommand(command: FileCommand, lifetime: Lifetime): Promise<number> {
  const invocation = { environment: takeEnvironment(process.env), lifetime };
  if (command.name === "replay") return runPolicyReplay(command, invocation);
  return command.name === "config"
    ? runConfigCommand(command, invocation)
    : runPolicyTest(command, invocation);
}

async function dispatch(args: string[], startServer: StartServer, lifetime: Lifetime): Promise<void> {
  const command = parseCommand(args);
  if (command.name === "help") return console.log(help());
  if (command.name === "version") return console.log(packageVersion());

  if (command.name === "start" && command.demo) {
    // The demo has a database and a key of its own, whatever is set for the real installation.
    delete process.env.DATABASE_URL;
    delete process.env.GATEHOUSE_SECRET;
  }
  const invocation = { environment: takeEnvironment(process.env), lifetime };
  if (command.name === "reset-password") return resetPassword(command, invocation);

  await startServer(command, invocation);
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
