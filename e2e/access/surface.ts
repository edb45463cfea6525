import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "@/lib/core/package-root";
import { builtActions, urlPattern } from "../support/actions";

const METHODS = /\b(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)\b/g;

/** Every page, route method and server action that the product offers, named as rows name them. */
export function discoverTargets(): string[] {
  const app = join(packageRoot(), "app");
  const routes = readdirSync(app, { recursive: true, encoding: "utf8" }).flatMap((file) => {
    const path = `/${file}`;
    if (/\/page\.[jt]sx?$/.test(path)) return [`GET ${urlPattern(path)}`];
    if (!/\/route\.[jt]sx?$/.test(path)) return [];
    // Any mention of a method counts, so that no way of exporting one is missed.
    const methods = new Set(readFileSync(join(app, file), "utf8").match(METHODS));
    if (methods.size === 0) throw new Error(`app${path} names no method.`);
    return [...methods].map((method) => `${method} ${urlPattern(path)}`);
  });
  return [...routes, ...builtActions().map(({ name }) => name)].sort();
}
