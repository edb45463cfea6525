import { readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/core/package-root";

export interface BuiltAction {
  id: string;
  /** The name under which it is exported. */
  name: string;
  /** A page that offers it. */
  path: string;
}

/** Every server action of the build, as Next's manifest lists them. */
export function builtActions(): BuiltAction[] {
  const file = join(packageRoot(), ".next/server/server-reference-manifest.json");
  const { node, edge } = JSON.parse(readFileSync(file, "utf8"));
  return Object.entries({ ...node, ...edge }).map(([id, { exportedName, workers }]) => {
    const [page] = Object.keys(workers).sort((a, b) => a.length - b.length);
    return { id, name: exportedName, path: urlPattern(page.replace(/^app/, "")).replace(/\[.*?\]/g, "any") };
  });
}

/** Turns `/(console)/users/[id]/page.tsx` into `/users/[id]`. */
export function urlPattern(file: string): string {
  return file.replace(/\/\(.*?\)/g, "").replace(/\/(page|route)(\.\w+)?$/, "") || "/";
}

/** Calls a server action over HTTP as the browser does, and returns its `ActionResult`. */
export async function callAction(url: string, headers: Record<string, string>, name: string, input: unknown) {
  const action = builtActions().find((candidate) => candidate.name === name);
  if (!action) throw new Error(`The build has no server action named ${name}.`);

  const response = await fetch(url + action.path, {
    method: "POST",
    headers: { ...headers, origin: url, "next-action": action.id, "content-type": "text/plain" },
    // React reserves strings that start with "$".
    body: JSON.stringify([input], (_, value) =>
      typeof value === "string" ? value.replace(/^\$/, "$$$$") : value,
    ),
    redirect: "manual",
  });
  const result = /[0-9a-f]+:(\{"ok":(?:true|false)[,}].*)/.exec(await response.text())?.[1];
  if (!result) throw new Error(`${name} answered ${response.status} with no result. Does it use a wrapper?`);
  return JSON.parse(result);
}
