import { isJsonObject, type Json, type JsonObject } from "@/lib/json/value";
import { type Findings, NO_FACTS } from "./facts";
import { pathFacts } from "./path/read";
import { urlFacts } from "./url/read";

export interface MarkedArguments {
  arguments: JsonObject;
  /** The kind of text in an argument, by its name. `a.b` is `b` within `a`, or within each item of `a`. */
  kinds: Record<string, string>;
}

/** Parses the arguments that are marked as holding a kind of text. Never rejects. */
export async function gatherFacts(call: MarkedArguments): Promise<Findings> {
  const [urls, paths] = [textsOf(call, "url"), textsOf(call, "path")];
  return {
    facts: {
      url: urls.length > 0 ? urlFacts(urls) : NO_FACTS.url,
      path: paths.length > 0 ? pathFacts(paths) : NO_FACTS.path,
    },
  };
}

function textsOf(call: MarkedArguments, kind: string): string[] {
  return Object.entries(call.kinds)
    .filter(([, marked]) => marked === kind)
    .flatMap(([name]) =>
      valuesAt(call.arguments, Object.hasOwn(call.arguments, name) ? [name] : name.split(".")),
    )
    .filter((value) => typeof value === "string");
}

function valuesAt(value: Json | undefined, path: string[]): Json[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, path));
  const [name, ...rest] = path;
  if (name === undefined) return value === undefined ? [] : [value];
  return isJsonObject(value) && Object.hasOwn(value, name) ? valuesAt(value[name], rest) : [];
}
