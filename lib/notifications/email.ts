import { type Attempt, DeliveryFailure, type Outcome } from "./attempt";
import { emailContent } from "./email-content";
import type { Message } from "./message";
import type { EmailSettings } from "./settings";
import { submitMail } from "./smtp";

/** One message to all of `addresses`. A later attempt goes only to those whose server has not taken it. */
export async function sendEmail(
  { context, delivery, signal }: Attempt,
  settings: EmailSettings,
  message: Message,
  addresses: string[],
): Promise<Outcome> {
  if (addresses.length === 0) return { status: "skipped", problem: "There was nobody to send it to." };
  const receiptOf = (address: string) => context.keys.digest("payload", `${delivery.id} ${address}`);
  const owed = addresses.filter((address) => !delivery.receipts.includes(receiptOf(address)));
  if (owed.length === 0) return { status: "sent" };

  const domain = settings.from.split("@")[1];
  const mail = {
    ...emailContent(message),
    from: { name: "Gatehouse", address: settings.from },
    messageId: `<${delivery.id}@${domain}>`,
    // Lets mail programs thread what is said of one approval.
    references: delivery.approvalId ? `<${delivery.approvalId}@${domain}>` : undefined,
    headers: { "Auto-Submitted": "auto-generated" },
  };
  const refusals = await submitMail(settings, mail, owed, signal);
  if (refusals.size === 0) return { status: "sent" };

  const codes = [...new Set(refusals.values())];
  throw new DeliveryFailure(
    `The mail server refused ${refusals.size} of ${addresses.length} addresses (SMTP ${codes.join(", ")}).`,
    {
      final: codes.every((code) => code >= 500),
      receipts: [...delivery.receipts, ...owed.filter((address) => !refusals.has(address)).map(receiptOf)],
    },
  );
}
