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

/** The rows of a JSON Lines file, taken on trust to be of the given type. */
export async function readJsonLines<Row>(file: string): Promise<Row[]> {
  const lines = new TextDecoder().decode(await readFile(file)).split("\n");
  return lines.filter((line) => line.trim()).map((line) => parseJson(line) as Row);
}
