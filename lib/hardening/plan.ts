import { resolve } from "node:path";
import { z } from "zod";
import { setupFailed } from "@/lib/core/errors";
import { isGatehouseHandler } from "@/lib/hooks/host-settings";
import { ALLOWANCES } from "./allowances";
import { askGit } from "./git";
import { withBlock } from "./marked-block";
import { editsSchema, isEmpty, merge, NO_EDITS } from "./merge";
import { filesOf, type Machine, type Scope } from "./places";
import type { Profile } from "./profile";
import { type Choices, hardenedSettings, INSTRUCTIONS, MODES } from "./settings";
import { SettingsText } from "./settings-text";
import { readText } from "./text-file";

type OwnScope = Exclude<Scope, "managed">;

/** No text means no file. */
export interface FileChange {
  file: string;
  before: string | undefined;
  after: string | undefined;
}

export interface Plan {
  /** The files that belong to the person. */
  changes: FileChange[];
  receipt: FileChange;
}

const IN_MARKDOWN = { begin: "<!-- gatehouse:begin -->", end: "<!-- gatehouse:end -->" };
const IN_EXCLUDES = { begin: "# gatehouse:begin", end: "# gatehouse:end" };
const LOCAL_FILES = ["**/.claude/settings.local.json", "**/.claude/gatehouse.local.json", "CLAUDE.local.md"];

const receiptSchema = z.object({
  choices: z.object({
    url: z.string(),
    mode: z.enum(MODES).optional(),
    docker: z.boolean(),
    allow: z.array(z.enum(ALLOWANCES)).optional(),
  }),
  /** Files that did not exist. They go again if nothing else was put in them. */
  created: z.array(z.enum(["settings", "instructions"])),
  edits: editsSchema,
});

type Receipt = z.infer<typeof receiptSchema>;

export async function readReceipt(scope: OwnScope, machine: Machine): Promise<Receipt | undefined> {
  const file = filesOf(scope, machine).receipt;
  const text = await readText(file);
  if (text === undefined) return undefined;
  const { data } = receiptSchema.safeParse(new SettingsText(file, text).get([]));
  if (data) return data;
  throw setupFailed(`${file} is not as gatehouse install wrote it. Restore it, or delete it.`);
}

/** What the files must become for this installation or, with none, to be rid of it. Nothing is written. */
export async function planChanges(
  scope: OwnScope,
  machine: Machine,
  installation?: { profile: Profile; choices: Choices },
): Promise<Plan> {
  const files = filesOf(scope, machine);
  const earlier = await readReceipt(scope, machine);
  const before = {
    settings: await readText(files.settings),
    instructions: await readText(files.instructions),
  };
  const created = (["settings", "instructions"] as const).filter(
    (kind) => before[kind] === undefined || earlier?.created.includes(kind),
  );

  const settings = new SettingsText(files.settings, before.settings ?? "");
  const wanted = installation && hardenedSettings(installation.profile, installation.choices);
  const edits = merge(settings, wanted ?? {}, earlier?.edits ?? NO_EDITS);
  removeStrayHooks(settings, wanted?.hooks ?? {});
  const lines = installation ? INSTRUCTIONS : [];
  const instructions = withBlock(files.instructions, before.instructions ?? "", IN_MARKDOWN, lines);

  const change = (kind: keyof typeof before, text: string, isBlank: boolean): FileChange => ({
    file: files[kind],
    before: before[kind],
    after: isBlank && created.includes(kind) ? undefined : text,
  });
  const changes = [
    change("settings", settings.text, isEmpty(settings.get([]))),
    change("instructions", instructions, instructions === ""),
    ...(scope === "local" ? await keepOutOfGit(machine.project, installation ? LOCAL_FILES : []) : []),
  ];
  const receipt = installation && { choices: installation.choices, created, edits };
  return {
    changes: changes.filter(({ before, after }) => before !== after),
    receipt: {
      file: files.receipt,
      before: await readText(files.receipt),
      after: receipt && `${JSON.stringify(receipt)}\n`,
    },
  };
}

const hookGroups = z.record(z.string(), z.array(z.unknown()).catch([])).catch({});
const ourGroup = z.object({ hooks: z.array(z.looseObject({}).refine(isGatehouseHandler)).min(1) });

/** Ours that no receipt knows, as they were pasted in or edited since, would judge every call a second time. */
function removeStrayHooks(settings: SettingsText, wanted: Record<string, unknown[]>): void {
  for (const [event, groups] of Object.entries(hookGroups.parse(settings.get(["hooks"])))) {
    const kept = new Set(wanted[event]?.map((group) => JSON.stringify(group)));
    for (const group of groups) {
      const isStray = ourGroup.safeParse(group).success && !kept.has(JSON.stringify(group));
      if (isStray) settings.removeItem(["hooks", event], group);
    }
  }
}

async function keepOutOfGit(project: string, patterns: string[]): Promise<FileChange[]> {
  const path = askGit(project, ["rev-parse", "--git-path", "info/exclude"]);
  if (!path) return [];
  const file = resolve(project, path);
  const before = await readText(file);
  return [{ file, before, after: withBlock(file, before ?? "", IN_EXCLUDES, patterns) || (before && "") }];
}
