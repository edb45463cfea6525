import { escapeMarkup, inertLine, type Message } from "../message";
import { buttonValue } from "./click";

/** Slack's limits, in characters. */
const LONGEST = { header: 150, section: 3000, field: 2000 };

const ARGUMENTS = "Arguments: ";

/** Whether a message would show all of this text as a call's arguments. */
export function argumentsFit(text: string): boolean {
  return escapeMarkup(inertLine(ARGUMENTS + text, Number.POSITIVE_INFINITY)).length <= LONGEST.section;
}

/** The fields of `chat.postMessage` and `chat.update`. All text is `plain_text`, in which nothing is a mention or a link. */
export function slackContent(channelId: string, { title, sentence, facts, link, question }: Message) {
  const decide = (action_id: string, label: string, style: string) =>
    question && {
      type: "button",
      action_id,
      text: plainText(label),
      style,
      value: buttonValue(channelId, question),
    };
  const buttons = [
    !question?.needsConsole && decide("approve", "Approve", "primary"),
    decide("reject", "Reject", "danger"),
    { type: "button", action_id: "open", text: plainText(link.label), url: link.url },
  ];
  const fields = facts.map(({ label, text }) => plainText(`${label}: ${text}`, LONGEST.field));

  return {
    ...slackText(title),
    blocks: [
      { type: "header", text: plainText(title, LONGEST.header) },
      { type: "section", text: plainText(sentence, LONGEST.section) },
      question?.arguments && { type: "section", text: plainText(ARGUMENTS + question.arguments) },
      fields.length > 0 && { type: "section", fields },
      { type: "actions", elements: buttons.filter(Boolean) },
    ].filter(Boolean),
  };
}

/** Text outside blocks, with all of Slack's reading of it turned off. */
export function slackText(text: string) {
  return { text: plainText(text).text, mrkdwn: false, parse: "none", link_names: false };
}

function plainText(text: string, longest = LONGEST.section) {
  let escaped = escapeMarkup(inertLine(text, longest));
  // Escapes count towards Slack's limit, and one character becomes up to five.
  if (escaped.length > longest) escaped = escapeMarkup(inertLine(text, Math.floor(longest / 5)));
  return { type: "plain_text", text: escaped, emoji: false };
}
