import { authorize } from "@/lib/core/actor";
import { refuseIfManaged } from "@/lib/core/managed";
import type { Keys } from "@/lib/crypto/keys";
import type { Transaction } from "@/lib/db/client";
import { canonicalJson } from "@/lib/json/canonical";
import { parseStored } from "@/lib/json/stored";
import { stringifyJson } from "@/lib/json/stringify";
import type { Change } from "@/lib/records/change";
import { MaskingPolicy } from "../policy";
import { defaultMaskingSettings, type MaskingSettings } from "../settings";

export interface StoredMasking {
  /** 0 until they are first changed. */
  version: number;
  /** The configuration file declares them, and so all of them. */
  managed: boolean;
  settings: MaskingSettings;
}

export type MaskingList = keyof MaskingSettings;

export const maskingLists = Object.keys(defaultMaskingSettings) as MaskingList[];

const boundTo = (version: number) => `masking settings, version ${version}`;

export async function readMasking(db: Transaction, keys: Keys): Promise<StoredMasking> {
  const row = await db.maskingSettings.findFirst();
  if (!row) return { version: 0, managed: false, settings: defaultMaskingSettings };
  const { version, managed, sealedSettings } = row;
  return { version, managed, settings: parseStored(keys.open(boundTo(version), sealedSettings)) };
}

interface CompiledMasking {
  masking: MaskingPolicy;
  maskingVersion: number;
}

/** The settings in force, compiled. `known` is reused if it still is. */
export async function loadMasking(
  db: Transaction,
  keys: Keys,
  known?: CompiledMasking,
): Promise<CompiledMasking> {
  const maskingVersion = (await db.maskingSettings.findFirst({ select: { version: true } }))?.version ?? 0;
  if (known?.maskingVersion === maskingVersion) return { masking: known.masking, maskingVersion };
  return { masking: new MaskingPolicy((await readMasking(db, keys)).settings), maskingVersion };
}

/** Makes these the configuration file's settings. A file without any takes away only those that it declared before. */
export async function declareMasking(change: Change, declared: MaskingSettings | undefined): Promise<void> {
  const before = await readMasking(change.db, change.context.keys);
  if (declared || before.managed) {
    await storeMasking(change, before, {
      settings: declared ?? defaultMaskingSettings,
      managed: Boolean(declared),
    });
  }
}

/** Stores a new version, unless nothing changes. The record names the lists that changed, and none of their values. */
export async function storeMasking(
  change: Change,
  before: StoredMasking,
  { settings, managed }: Omit<StoredMasking, "version">,
): Promise<void> {
  authorize(change.actor, "manage the policy");
  refuseIfManaged(change.actor, before.managed, "Masking");
  const changed = maskingLists.filter(
    (list) => canonicalJson(before.settings[list]) !== canonicalJson(settings[list]),
  );
  if (changed.length === 0 && managed === before.managed) return;

  const version = before.version + 1;
  const row = {
    version,
    managed,
    sealedSettings: change.context.keys.seal(boundTo(version), stringifyJson(settings)),
  };
  await change.db.maskingSettings.upsert({ where: { id: 1 }, create: row, update: row });
  change.record({ kind: "masking.saved", data: { version, changed, managed } });
}
