import { z } from "zod";
import type { Content, Effect } from "@/lib/db/generated/enums";
import browser from "./data/browser.json" with { type: "json" };
import fetch from "./data/fetch.json" with { type: "json" };
import filesystem from "./data/filesystem.json" with { type: "json" };
import git from "./data/git.json" with { type: "json" };
import github from "./data/github.json" with { type: "json" };
import jira from "./data/jira.json" with { type: "json" };
import postgres from "./data/postgres.json" with { type: "json" };
import slack from "./data/slack.json" with { type: "json" };
import webSearch from "./data/web-search.json" with { type: "json" };
import { type Preset, presetSchema } from "./schema";

const FILES = { filesystem, git, github, fetch, "web-search": webSearch, jira, slack, postgres, browser };

export const PRESETS: ReadonlyMap<string, Preset> = new Map(
  Object.entries(FILES).map(([name, file]) => [name, presetSchema.parse(file)]),
);

const PRESET_NAMES = [...PRESETS.keys()];

export const presetNameSchema = z.enum(PRESET_NAMES, `must be one of ${PRESET_NAMES.join(", ")}`);

/** What the console needs to offer a preset. */
export type PresetOption = { name: string } & Omit<Preset, "effects" | "tools">;

export function presetOptions(): PresetOption[] {
  return [...PRESETS].map(([name, { effects: _effects, tools: _tools, ...option }]) => ({ name, ...option }));
}

/** Undefined for no name, and for one that this version does not know. */
export function findPreset(name: string | null | undefined): Preset | undefined {
  return name ? PRESETS.get(name) : undefined;
}

/** Undefined for a tool that the preset does not name. */
export function presetEffect({ effects }: Preset, toolName: string, content: Content): Effect | undefined {
  if (effects.edit.includes(toolName)) return content === "code" ? "write" : "destructive";
  return (["destructive", "write", "read"] as const).find((effect) => effects[effect].includes(toolName));
}
