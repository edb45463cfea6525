import { wordsOf } from "@/lib/core/words/vocabulary";
import { isJsonObject, type JsonObject } from "@/lib/json/value";

const SENDS = /\b(send|reply|forward|mail|email|sms)\b/;
const MEDIUM = /\b(e?mails?|gmail|sms)\b/;
const RECIPIENT =
  /^((to|cc|bcc|recipients?)( (emails?|address(es)?|numbers?|recipients?))?|email( address)?|phone( number)?)$/;
const LOOKS_UP = /\b(get|list|search|find|read|fetch|update|set|change|delete|verify)\b/;

/** The arguments that seem to name whom a mail or a text message goes to, for an admin to confirm. */
export function suggestRecipients(name: string, { description, inputSchema }: JsonObject): string[] {
  const phrase = wordsOf(name).join(" ");
  const about = `${phrase} ${typeof description === "string" ? description.toLowerCase() : ""}`;
  if (!SENDS.test(phrase) || LOOKS_UP.test(phrase) || !MEDIUM.test(about)) return [];
  const properties = isJsonObject(inputSchema) ? inputSchema.properties : undefined;
  return Object.keys(isJsonObject(properties) ? properties : {}).filter((argument) =>
    RECIPIENT.test(wordsOf(argument).join(" ")),
  );
}
