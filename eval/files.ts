import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { isJsonError, parseJson } from "@/lib/json/parse";
import type { Json } from "@/lib/json/value";

/** The JSON files directly inside a folder, in the order of their names. */
export async function readJsonFiles(folder: string): Promise<{ name: string; content: Json }[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(".json")).sort();
  return Promise.all(names.map(async (name) => ({ name, content: await readJson(path.join(folder, name)) })));
}

async function readJson(file: string): Promise<Json> {
  try {
    return parseJson(new TextDecoder().decode(await readFile(file)));
  } catch (error) {
    throw isJsonError(error) ? new Error(`${file}: ${error.message}`) : error;
  }
}
