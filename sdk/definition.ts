import type { JsonObject } from "@/lib/json/value";
import type { Run } from "./gated-tool";

interface Issue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[];
}

type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly Issue[] };

/** A schema of Zod 4.2 or later, or any other Standard Schema that can write itself as JSON Schema. */
export interface InputSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly types?: { readonly input: Input; readonly output: Output };
    readonly validate: (value: unknown) => Validation<Output> | Promise<Validation<Output>>;
    readonly jsonSchema: { readonly input: (options: { target: "draft-2020-12" }) => object };
  };
}

export interface RunContext {
  /** Unique to this use, so it serves as an idempotency key further on. */
  callId: string;
  /** Set if a person approved it. */
  approvalId?: string;
  run?: Run;
  signal?: AbortSignal;
}

type ArgumentKind = "sql" | "postgres" | "mysql" | "shell" | "url" | "path" | "recipient";

export interface ToolOptions<Input, Arguments, Result> {
  name: string;
  description: string;
  input: InputSchema<Input, Arguments>;
  /** With no rule written, reads and writes run at once, and a destructive call waits for a person. */
  effect: "read" | "write" | "destructive";
  /** Where its arguments go and its results come from. Defaults to its source's. */
  zone?: "internal" | "trusted" | "external";
  /** How its results are masked. Defaults to its source's. */
  content?: "records" | "code" | "public";
  /** What its arguments hold, so that the gate can read them. */
  argumentKinds?: { [Name in keyof NoInfer<Input>]?: ArgumentKind };
  run(args: Arguments, context: RunContext): Result | PromiseLike<Result>;
}

export type Definition = { name: string; description: string; inputSchema: JsonObject; annotations: object };

const HINTS = {
  read: { readOnlyHint: true },
  write: { readOnlyHint: false, destructiveHint: false },
  destructive: { readOnlyHint: false, destructiveHint: true },
};

/** The MCP definition that is pinned. Its classification is part of it, so a change to that is reviewed too. */
export function definitionOf<Input, Arguments>(options: ToolOptions<Input, Arguments, unknown>): Definition {
  const { name, description, input, effect, zone, content, argumentKinds } = options;
  if (!name) throw new TypeError("A tool needs a name.");
  const mistake = (message: string) => new TypeError(`The tool ${name}: ${message}`);
  if (!Object.hasOwn(HINTS, effect)) throw mistake("effect must be read, write or destructive.");
  if (zone && !["internal", "trusted", "external"].includes(zone)) {
    throw mistake("zone must be internal, trusted or external.");
  }
  if (typeof options.run !== "function") throw mistake("run must be a function.");
  if (!input?.["~standard"]?.jsonSchema) throw mistake("input must be a schema of Zod 4.2 or later.");

  const inputSchema = { ...input["~standard"].jsonSchema.input({ target: "draft-2020-12" }) } as JsonObject;
  if (inputSchema.type !== "object") throw mistake("input must describe an object.");
  const annotations = {
    ...HINTS[effect],
    "gatehouse/zone": zone,
    "gatehouse/content": content,
    "gatehouse/arguments": argumentKinds,
  };
  return { name, description, inputSchema, annotations };
}

export function describeIssues(issues: readonly Issue[]): string {
  const pathOf = ({ path = [] }: Issue) =>
    path.map((step) => String(typeof step === "object" ? step.key : step)).join(".");
  return issues.map((issue) => `${pathOf(issue) || "arguments"}: ${issue.message}`).join("; ");
}
