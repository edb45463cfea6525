import { provideClaudeCodeSource } from "@/lib/catalog/coding/source";
import type { Context } from "@/lib/context";
import { configFileActor } from "@/lib/core/actor";
import { defaultLimits, type Limits, limitsSchema } from "@/lib/core/limits";
import { declareMasking } from "@/lib/masking/admin/store";
import { declareContracts } from "@/lib/models/declare-contracts";
import { removeContract } from "@/lib/models/manage-contracts";
import { declareProviders } from "@/lib/models/manage-providers";
import { declareQuotable } from "@/lib/models/quotable";
import { declareChannels } from "@/lib/outreach/store-channels";
import { declareRules } from "@/lib/policy/store";
import { applyChange, type Change } from "@/lib/records/change";
import { changedFields } from "@/lib/records/changed-fields";
import { declareSso } from "@/lib/sso/manage";
import { applyAgents } from "./apply-agents";
import { applySources } from "./apply-sources";
import { usesClaudeCode } from "./built-in-sources";
import { refuseConflicts } from "./conflicts";
import type { LoadedConfig } from "./load";
import { dropped, readStored } from "./stored";

/**
 * Makes the database agree with the file, all or nothing. What already agrees is neither written nor
 * recorded, and changes take turns, so replicas may start together.
 */
export function applyConfig(context: Context, config: LoadedConfig): Promise<void> {
  return applyChange(context, configFileActor, (change) => applyWithin(change, config));
}

export async function applyWithin(change: Change, config: LoadedConfig): Promise<void> {
  const stored = await readStored(change);
  await refuseConflicts(change, config, stored);
  await applySources(change, config.sources, stored);
  if (usesClaudeCode(config)) await provideClaudeCodeSource(change);
  await declareProviders(change, config.providers);
  await declareContracts(change, config.contracts, stored.contracts);
  await applyAgents(change, config, stored);
  for (const { id } of dropped(stored.contracts, config.contracts)) await removeContract(change, { id });
  await declareQuotable(change, config.quotable);
  await declareRules(change, config.rules);
  await declareMasking(change, config.masking);
  await declareChannels(change, config.notifications);
  await declareSso(change, config.sso);
  await applyLimits(change, config.limits);
}

async function applyLimits(change: Change, limits: Limits): Promise<void> {
  const installation = await change.db.installation.findFirstOrThrow();
  const changed = changedFields(limitsSchema.parse(installation.limits), limits);
  if (!changed) return;

  await change.db.installation.updateMany({
    data: { limits: changedFields(defaultLimits, limits)?.after ?? {} },
  });
  change.record({ kind: "limits.updated", data: changed });
}
