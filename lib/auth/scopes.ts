import { type Actor, may, type Permission } from "@/lib/core/actor";

// Browser code may import this file.

interface Terms {
  meaning: string;
  /** Without one, every role may hold the scope, and sees or decides what it would in the console. */
  needs?: Permission;
  /** As in `lib/api/operations.ts`, whose types refuse an admin operation that is not listed here. */
  routes: readonly string[];
}

const terms = {
  "approvals:read": {
    meaning: "Read approvals, standing approvals and pauses",
    routes: [
      "GET /admin/approvals",
      "GET /admin/approvals/{id}",
      "GET /admin/approvals/{id}/standing-proposal",
      "GET /admin/standing-approvals",
      "GET /admin/pauses",
    ],
  },
  "approvals:decide": {
    meaning: "Decide, edit and reveal held calls as you",
    routes: [
      "POST /admin/approvals/{id}/decision",
      "POST /admin/approvals/{id}/edit",
      "POST /admin/approvals/{id}/reveal",
      "POST /admin/group-decisions",
      "DELETE /admin/standing-approvals/{id}",
    ],
  },
  "traces:read": {
    meaning: "Read traces, findings and grant events",
    routes: ["GET /admin/traces", "GET /admin/traces/{id}", "GET /admin/findings", "GET /admin/grant-events"],
  },
  "findings:dismiss": {
    meaning: "Dismiss findings in results",
    needs: "dismiss findings",
    routes: ["POST /admin/findings/{id}/dismissal"],
  },
  "catalog:read": {
    meaning: "Read the catalog",
    needs: "see the catalog",
    routes: ["GET /admin/tools", "GET /admin/tools/{id}"],
  },
  "catalog:write": {
    meaning: "Review tool definitions, and pause sources",
    needs: "manage the catalog",
    routes: ["POST /admin/tools/{id}/review", "POST /admin/tools/{id}/dismissal", "POST /admin/pauses"],
  },
  "policy:read": {
    meaning: "Read rule suggestions, test cases and masking",
    needs: "see the policy",
    routes: ["GET /admin/suggestions", "GET /admin/traces/{id}/case", "GET /admin/masking"],
  },
  "policy:replay": {
    meaning: "Run rules over recorded calls",
    needs: "manage the policy",
    routes: ["POST /admin/replays"],
  },
  "drills:manage": {
    meaning: "Schedule drills, and read catch rates",
    needs: "manage drills",
    routes: ["GET /admin/drills", "POST /admin/drills"],
  },
  "audit:checkpoint": {
    meaning: "Sign and read checkpoints of the log",
    needs: "see the audit log",
    routes: ["POST /admin/checkpoints", "GET /admin/checkpoints/latest", "GET /admin/checkpoints/key"],
  },
  "payloads:erase": {
    meaning: "Erase payloads",
    needs: "erase payloads",
    routes: ["POST /admin/erasures"],
  },
  "captures:manage": {
    meaning: "Start, list and open raw captures",
    needs: "capture raw calls",
    routes: ["POST /admin/agents/{id}/capture", "GET /admin/captures", "POST /admin/captures/{id}/opening"],
  },
} as const satisfies Record<string, Terms>;

export type Scope = keyof typeof terms;
export type ScopedRoute = (typeof terms)[Scope]["routes"][number];

export const scopes: Record<Scope, Terms> = terms;
export const scopeNames = Object.keys(terms) as Scope[];

const patterns = scopeNames.flatMap((scope) =>
  scopes[scope].routes.map((route) => ({
    scope,
    pattern: new RegExp(`^${route.replace(/\{\w+\}/g, "[^/]+")}$`),
  })),
);

/** `route` is a method and a path below `/api/v1`. */
export function scopeOf(route: string): Scope | undefined {
  return patterns.find(({ pattern }) => pattern.test(route))?.scope;
}

export function scopesOpenTo(actor: Pick<Actor, "role">): Scope[] {
  return scopeNames.filter((scope) => {
    const { needs } = scopes[scope];
    return !needs || may(actor, needs);
  });
}
