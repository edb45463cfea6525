import { expect, it } from "vitest";
import { readModule } from "./read-module";
import { findViolations } from "./rules";

function check(files) {
  return findViolations(Object.entries(files).map(([path, source]) => readModule(path, source)));
}

it.each([
  ["lib/gate/a.ts", 'import { b } from "@/lib/records/b"; import { c } from "./c";'],
  ["lib/catalog/a.ts", 'import { b } from "@/lib/agents/b";'],
  ["lib/db/a.ts", 'import type { Context } from "@/lib/context"; import pg from "pg"; context.db;'],
  ["lib/context.ts", 'import type { A } from "@/lib/gate/a";'],
  ["lib/core/a.ts", '// import "next";\nconst text = `import "@/lib/cli/b"`;'],
  ["app/page.tsx", 'import Link from "next/link"; import { A } from "@/components/a"; <A />;'],
  ["components/a.tsx", 'import type { Agent } from "@/lib/db/generated/client";'],
  ["sdk/a.ts", 'import "./b"; import "@/lib/wire/b"; import "@/lib/receipts/verify"; import "zod";'],
  ["server.ts", 'import next from "next"; import { POST } from "@/app/api/mcp/route";'],
])("lets %s say %s", (path, source) => {
  expect(check({ [path]: source })).toEqual([]);
});

it.each([
  ["lib/records/a.ts", 'import { b } from "@/lib/gate/b";', "above it"],
  ["lib/records/a.ts", 'import type { B } from "../gate/b";', "above it"],
  ["lib/records/a.ts", 'export * from "@/lib/gate/b";', "above it"],
  ["lib/records/a.ts", 'export { b } from "@/lib/gate/b";', "above it"],
  ["lib/records/a.ts", 'await import("@/lib/gate/b");', "above it"],
  ["lib/records/a.ts", 'type B = import("@/lib/gate/b").B;', "above it"],
  ["lib/cli/a.ts", 'import { B } from "@/components/b";', "above it"],
  ["components/a.tsx", 'import { b } from "@/app/actions";', "above it"],
  ["lib/gate/a.ts", 'import { b } from "@/test/database";', "not part of the product"],
  ["lib/gate/a.ts", 'import { type Context } from "@/lib/context";', 'must use "import type"'],
  ["lib/auth/a.ts", 'import { cookies } from "next/headers";', "without Next"],
  ["app/api/v1/calls/route.ts", 'import type { NextRequest } from "next/server";', "without Next"],
  ["app/page.tsx", 'import pg from "pg";', "only lib touches the database"],
  ["app/page.tsx", 'import { openPool } from "@/lib/db/client";', "only lib touches the database"],
  ["app/page.tsx", "context.db.agent.findMany();", "only lib touches the database"],
  ["app/page.tsx", "const { gatePool } = context;", "only lib touches the database"],
  ["sdk/a.ts", 'import type { B } from "@/lib/gate/b";', "none of the server"],
  ["sdk/a.ts", 'import "@/lib/receipts/sign";', "none of the server"],
  ["sdk/a.ts", 'import pg from "pg";', "none of the server"],
  ["lib/wire/a.ts", 'import "@/lib/records/b";', "none of the server"],
  ["lib/helpers/a.ts", "", "in no layer"],
])("refuses %s saying %s", (path, source, cause) => {
  expect(check({ [path]: source })).toEqual([expect.stringContaining(cause)]);
});

it("finds a cycle between the folders of one layer", () => {
  const violations = check({
    "lib/agents/a.ts": 'import "@/lib/auth/a";',
    "lib/auth/b.ts": 'import "@/lib/catalog/a";',
    "lib/catalog/b.ts": 'import type { B } from "@/lib/agents/b";',
  });
  expect(violations).toEqual(["lib: cycle agents → auth → catalog → agents"]);
});
