import type { Constraint } from "@/lib/approvals/standing/constraints";
import { tryParseJson } from "@/lib/json/parse";
import { stringifyJson } from "@/lib/json/stringify";
import { isExactNumber, type Json } from "@/lib/json/value";

/** One argument's constraint as the controls hold it. What belongs to another `is` is kept, and not sent. */
export interface ConstraintDraft {
  name: string;
  /** In the call being approved, as the person sees it. */
  value: Json;
  is: Constraint["is"];
  min: string;
  max: string;
  prefix: string;
  /** One a line. */
  values: string;
}

export function kindsFor(value: Json): Constraint["is"][] {
  if (typeof value === "string") return ["equal", "one_of", "text", "path", "any"];
  return typeof value === "number" || isExactNumber(value)
    ? ["equal", "one_of", "range", "any"]
    : ["equal", "any"];
}

export function toConstraintDraft(
  name: string,
  value: Json,
  proposed: Constraint = { is: "equal" },
): ConstraintDraft {
  const { min = "", max = "" } = proposed.is === "range" ? proposed : {};
  return {
    name,
    value,
    is: proposed.is,
    min: String(min),
    max: String(max),
    prefix: "prefix" in proposed ? proposed.prefix : "",
    values: typeof value === "string" ? value : stringifyJson(value),
  };
}

/** `equal` names no value, so that it means the real one and not its mask. The server refuses what is no number. */
export function fromConstraintDraft({ is, value, min, max, prefix, values }: ConstraintDraft): object {
  if (is === "range") return { is, min: toBound(min), max: toBound(max) };
  if (is === "path" || is === "text") return { is, prefix };
  if (is !== "one_of") return { is };
  const lines = values.split(/\r?\n/).filter((line) => line.trim() !== "");
  return { is, values: typeof value === "string" ? lines : lines.map((line) => tryParseJson(line) ?? line) };
}

function toBound(text: string): number | string | undefined {
  if (text.trim() === "") return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}
