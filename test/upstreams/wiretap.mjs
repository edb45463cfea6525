// Usage: wiretap.mjs LOG SCRIPT [ARGUMENTS]. Runs a stdio server, and appends all that it receives to LOG first.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";

const [log, ...command] = process.argv.slice(2);
const server = spawn(process.execPath, command, { stdio: ["pipe", "inherit", "inherit"] });

process.stdin.on("data", (chunk) => appendFileSync(log, chunk)).pipe(server.stdin);
server.on("exit", (status) => process.exit(status ?? 1));
