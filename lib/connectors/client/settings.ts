import { z } from "zod";
import type { SettingsSummary } from "../settings";

/** There is nothing to reach: callers offer these tools, and run them once the gate has cleared the call. */
export const clientSettingsSchema = z.strictObject({ kind: z.literal("client") });

export function describeClient(): SettingsSummary {
  return { kind: "client", transport: "client", target: "run by its callers", envNames: [], headerNames: [] };
}

export function isClientTool({ sourceKind }: { sourceKind: string }): boolean {
  return sourceKind === "client";
}
