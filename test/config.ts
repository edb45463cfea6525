import { join } from "node:path";
import { loadConfig } from "@/lib/config/load";
import { temporaryFolder } from "./temporary-folder";

/** Loads this text, or this object as JSON, from a file that goes when the test ends. */
export function configFrom(contents: string | object, env: Record<string, string> = {}) {
  const text = typeof contents === "string" ? contents : JSON.stringify(contents, null, 2);
  return loadConfig(join(temporaryFolder({ "gatehouse.yaml": text }), "gatehouse.yaml"), env);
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
