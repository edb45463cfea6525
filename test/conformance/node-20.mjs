// The suite imports `globSync`, which Node 20 lacks, for a command that these tests do not run.
import fs from "node:fs";
import { register } from "node:module";

const patchedFs = `data:text/javascript,export * from "node:fs"; export const globSync = undefined;`;
const hooks = `export function resolve(specifier, context, next) {
  const isSuite = context.parentURL && context.parentURL.includes("@modelcontextprotocol/conformance/dist");
  return next(isSuite && specifier === "fs" ? ${JSON.stringify(patchedFs)} : specifier, context);
}`;

if (!fs.globSync) register(`data:text/javascript,${encodeURIComponent(hooks)}`);
