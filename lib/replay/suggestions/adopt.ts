import { z } from "zod";
import { authorize } from "@/lib/core/actor";
import { GatehouseError } from "@/lib/core/errors";
import { parseInput } from "@/lib/core/input";
import { jsonText } from "@/lib/policy/edit";
import { latestVersion, parseRules, readRules, saveRule } from "@/lib/policy/store";
import type { Change } from "@/lib/records/change";

const adoption = z.strictObject({
  version: z.int(),
  rules: jsonText.pipe(z.array(z.unknown()).min(1).max(100)),
});

/** Saves a suggestion's rules together. Its proof holds only for the version that it was made on. */
export async function adoptSuggestion(change: Change, input: unknown): Promise<void> {
  authorize(change.actor, "manage the policy");
  const { version, rules } = parseInput(adoption, input);
  if (version !== (await latestVersion(change.db))) {
    throw new GatehouseError(
      "CONFLICT",
      "The policy has changed since this was suggested. Look again first.",
    );
  }

  const names = new Set((await readRules(change.db, change.context.keys, version)).map(({ name }) => name));
  for (const rule of parseRules(rules))
    await saveRule(change, { rule, replacing: names.has(rule.name) ? rule.name : undefined });
}
