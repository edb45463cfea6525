import { prefixOf } from "@/lib/catalog/names";
import { closest } from "./mistakes";

/** What `crm`, `crm.query`, `crm_*`, `crn__query` or a bare `query` was probably meant to be. */
export function suggestGrant(pattern: string, sourceNames: string[]): string | undefined {
  if (!/^[\w.:/* -]{1,49}$/.test(pattern)) return undefined;
  const written = pattern.replace(/^mcp__(?=.+__)/, "");

  const named = sourceNames
    .filter((name) => new RegExp(`^${name}($|[^a-z0-9])`, "i").test(written))
    .sort((a, b) => b.length - a.length)[0];
  const [head = ""] = written.split(/__|[.:/* ]/);
  const source = named ?? closest(head, sourceNames);

  if (source) {
    const tool = written.slice((named ?? head).length).replace(/^[_.:/ -]+/, "") || "*";
    const suggestion = prefixOf(source) + tool;
    return suggestion === pattern ? undefined : suggestion;
  }
  const [onlySource, another] = sourceNames;
  return onlySource && !another && /^[a-z_-]+$/i.test(written) && !written.includes("__")
    ? prefixOf(onlySource) + written
    : undefined;
}
