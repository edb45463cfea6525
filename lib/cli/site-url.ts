import { readFile, writeFile } from "node:fs/promises";
import { layoutOf } from "@/lib/db/embedded/layout";
import { DEFAULT_HOST, DEFAULT_PORT } from "./arguments";
import type { Environment } from "./environment";
import { localUrl } from "./port";

/** Lets later commands on this data directory print links that lead to its server. */
export async function rememberSiteUrl(dataDir: string, environment: Environment, url: string): Promise<void> {
  if (!environment.external) await writeFile(layoutOf(dataDir).siteUrl, url);
}

export async function recallSiteUrl(dataDir: string, { publicUrl, external }: Environment): Promise<string> {
  const remembered = external ? "" : await readFile(layoutOf(dataDir).siteUrl, "utf8").catch(() => "");
  return publicUrl ?? (remembered || localUrl(DEFAULT_HOST, DEFAULT_PORT));
}
