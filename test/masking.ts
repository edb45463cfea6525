import { MaskingPolicy } from "@/lib/masking/policy";
import { type Masked, type MaskOptions, maskResult } from "@/lib/masking/result";
import { maskingSettingsSchema } from "@/lib/masking/settings";

export function policyWith(settings: unknown = {}) {
  return new MaskingPolicy(maskingSettingsSchema.parse(settings));
}

export function profileWith(settings: unknown = {}) {
  return policyWith(settings).profileFor({ agent: "bot", source: "crm", tool: "crm__query" });
}

export const records: MaskOptions = { content: "records", profile: profileWith() };

export const textResult = (text: string) => ({ content: [{ type: "text", text }] });

export const textIn = ({ result }: Masked) =>
  (result.content as { text: string }[]).map(({ text }) => text).join("");

/** What an agent gets for a short text. */
export function maskedText(text: string, options: Partial<MaskOptions> = {}) {
  return textIn(maskResult(textResult(text), { ...records, ...options }) as Masked);
}
