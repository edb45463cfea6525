import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { asList, asObject } from "@/lib/connectors/http/subschemas";
import { parseDocument } from "@/lib/connectors/openapi/document";
import { stringifyJson } from "@/lib/json/stringify";
import { freePort } from "@/test/free-port";

/** The last release that runs on Node 20. It brings 185 packages, so it is installed apart, on first use. */
export const PRISM = "@stoplight/prism-cli@5.14.2";
const HOME = path.resolve("node_modules/.cache/prism");
const PROGRAM = path.join(HOME, "node_modules/@stoplight/prism-cli/dist/index.js");

export interface Mock {
  url: string;
  /** Whether its log says that the latest request passed. It answers with an error if no success is documented. */
  passedLatest(): Promise<boolean>;
  stop(): void;
}

const LOG_DELAY_MS = 150;

/** A mock of the document on loopback, which validates each request against it. */
export async function startPrism(document: string): Promise<Mock> {
  if (!existsSync(PROGRAM)) {
    console.log(`  Installing ${PRISM}…`);
    mkdirSync(HOME, { recursive: true });
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--prefix", HOME, PRISM], {
      stdio: "ignore",
    });
  }
  const port = String(await freePort());
  const child = spawn(
    process.execPath,
    [PROGRAM, "mock", document, "--host", "127.0.0.1", "--port", port, "--no-multiprocess"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  let log = "";
  await new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      log += chunk;
      if (log.includes("Prism is listening")) resolve(undefined);
    });
    child.on("exit", () => reject(new Error(`Prism could not serve ${document}`)));
  });
  return {
    url: `http://127.0.0.1:${port}`,
    async passedLatest() {
      await delay(LOG_DELAY_MS);
      return log
        .slice(log.lastIndexOf("Request received"))
        .includes("The request passed the validation rules");
    },
    stop: () => child.kill(),
  };
}

/** Prism refuses every body where Swagger 2 names no `consumes`. It gets a copy that names JSON there. */
export async function withConsumes(document: string): Promise<string> {
  const { root } = await parseDocument(await readFile(document));
  const silent = Object.values(asObject(root.paths))
    .flatMap((item) => Object.values(asObject(item)).map(asObject))
    .filter(
      ({ consumes = root.consumes, parameters }) =>
        !consumes && asList(parameters).some((parameter) => asObject(parameter).in === "body"),
    );
  if (silent.length === 0) return document;

  for (const operation of silent) operation.consumes = ["application/json"];
  const copy = path.join(HOME, "document.json");
  mkdirSync(HOME, { recursive: true });
  await writeFile(copy, stringifyJson(root));
  return copy;
}
