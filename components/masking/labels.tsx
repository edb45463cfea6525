import { Badge, type Tone } from "@/components/ui/badge";
import type { ChoiceType, MaskAction } from "@/lib/masking/settings";

export const typeLabels: Record<Exclude<ChoiceType, `custom:${string}`>, string> = {
  email: "E-mail address",
  phone: "Phone number",
  card: "Payment card",
  iban: "IBAN",
  bank_account: "Bank account",
  ssn: "US Social Security number",
  resident_number: "Korean resident number",
  passport: "Passport number",
  licence: "Driving licence",
  ip_address: "IP address",
  name: "Person’s name",
  address: "Street address",
  birth_date: "Birth date",
  secret: "Secret",
  uninspected: "Images and other binary content",
};

export const labelOfType = (type: string): string =>
  typeLabels[type as keyof typeof typeLabels] ?? type.replace(/^custom:/, "");

export const actionLabels: Record<MaskAction, { label: string; tone: Tone; hint: string }> = {
  keep: { label: "Keep", tone: "warning", hint: "The agent sees the value. Secrets stay hidden." },
  partial: { label: "Partial", tone: "neutral", hint: "Enough is left to tell values apart." },
  pseudonym: { label: "Pseudonym", tone: "accent", hint: "A stable stand-in, which the gate can turn back." },
  redact: { label: "Redact", tone: "neutral", hint: "Nothing of the value is left." },
  block: { label: "Block", tone: "danger", hint: "The agent gets none of the result." },
};

export function ActionBadge({ action }: { action: MaskAction }) {
  const { label, tone } = actionLabels[action];
  return <Badge tone={tone}>{label}</Badge>;
}
