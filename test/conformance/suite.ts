import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { request as httpRequest } from "node:http";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../temporary-folder";
import { serveOnLoopback } from "../upstreams/http";

const SUITE = join(import.meta.dirname, "../../node_modules/@modelcontextprotocol/conformance/dist/index.js");

/** Runs what a revision requires of a server. Returns each check's status under `scenario: id`, the worst of any that share one. */
export async function runSuite(url: string, revision: string): Promise<Record<string, string>> {
  const folder = temporaryFolder({});
  const preload = join(import.meta.dirname, "node-20.mjs");
  const args = ["--import", preload, SUITE, "server", "--url", url, "--requirements", revision, "-o", folder];
  const child = spawn(process.execPath, args, { stdio: "ignore" });
  onTestFinished(() => void child.kill());
  await once(child, "exit");

  const checks = {};
  for (const run of readdirSync(folder)) {
    const scenario = run.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "");
    for (const { id, status } of JSON.parse(readFileSync(join(folder, run, "checks.json"), "utf8"))) {
      const key = `${scenario}: ${id}`;
      if ((checks[key] ?? "SUCCESS") === "SUCCESS") checks[key] = status;
    }
  }
  return checks;
}

/** The suite cannot send a token, so this adds one and changes nothing else. */
export async function addToken(url: string, token: string): Promise<string> {
  const proxy = await serveOnLoopback((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    const onward = httpRequest(url, { method: request.method, headers }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, response, () => {});
    });
    request.pipe(onward.on("error", () => response.destroy()));
  });
  onTestFinished(proxy.stop);
  return proxy.url;
}
