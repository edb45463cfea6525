import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadConfig } from "@/lib/config/load";
import { openContext } from "@/lib/runtime/context";
import { createDatabase } from "./database";
import { MASTER_KEY } from "./gate";
import { temporaryFolder } from "./temporary-folder";

/** Loads this text, or this object as JSON, from a file that goes when the test ends. */
export function configFrom(contents: string | object, env: Record<string, string> = {}, options = {}) {
  const text = typeof contents === "string" ? contents : JSON.stringify(contents, null, 2);
  return loadConfig(join(temporaryFolder({ "gatehouse.yaml": text }), "gatehouse.yaml"), env, options);
}

/** An installation as a command sees it: no source is started. By default, a new one. */
export async function idleInstallation(databaseUrl?: string) {
  const site = { url: "http://127.0.0.1", host: "127.0.0.1" };
  const context = await openContext({
    databaseUrl: databaseUrl ?? (await createDatabase()),
    secret: MASTER_KEY,
    site,
  });
  onTestFinished(context.close);
  return context;
}

/** The lines of the error that `work` fails with, each from its line number on. */
export async function mistakesOf(work: Promise<unknown>): Promise<string[]> {
  const error = await work.then(
    () => Promise.reject(new Error("The file was accepted.")),
    (error) => error,
  );
  if (error.code !== "SETUP_FAILED") throw error;
  return [...error.message.matchAll(/gatehouse\.yaml:(.*)/g)].map(([, line]) => line);
}
