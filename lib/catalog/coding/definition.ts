import type { Content, Zone } from "@/lib/db/generated/enums";
import { type FileAccess, WORKSPACE } from "@/lib/facts/coding/workspace";
import { isJsonObject, type JsonObject } from "@/lib/json/value";
import type { CatalogTool } from "../load";
import { CLAUDE_CODE } from "./names";

const FILES = "gatehouse/files";

/** A tool of a coding agent's host. Unless it says otherwise, it is an internal write whose results are code. */
export interface CodingTool {
  description: string;
  /** Those that rules are likely to read. A host may add any others. */
  properties: JsonObject;
  /** The one without which a call cannot be judged. */
  required?: string;
  onlyReads?: boolean;
  zone?: Zone;
  content?: Content;
  kinds?: Record<string, "shell" | "url" | "path">;
  files?: FileAccess;
}

const WORKSPACE_SCHEMA = {
  type: "object",
  description: "Where the agent works, as its host reports it.",
  properties: { cwd: { type: "string" }, root: { type: "string" }, home: { type: "string" } },
};

export function definitionOf(name: string, tool: CodingTool): JsonObject {
  const { description, properties, required, onlyReads = false } = tool;
  return {
    name,
    description,
    inputSchema: {
      type: "object",
      properties: { ...properties, [WORKSPACE]: WORKSPACE_SCHEMA },
      required: required ? [required] : [],
      additionalProperties: true,
    },
    annotations: {
      readOnlyHint: onlyReads,
      destructiveHint: false,
      "gatehouse/zone": tool.zone ?? "internal",
      "gatehouse/content": tool.content ?? "code",
      "gatehouse/arguments": tool.kinds ?? {},
      [FILES]: tool.files ?? "none",
    },
  };
}

/** Undefined exactly when the tool is not a coding agent's. */
export function fileAccessOf({ sourceName, pinned }: CatalogTool): FileAccess | undefined {
  if (sourceName !== CLAUDE_CODE) return undefined;
  const annotations = pinned?.definition.annotations;
  return (isJsonObject(annotations) && (annotations[FILES] as FileAccess)) || "any";
}
