import { nameCodePoints, splitHidden } from "@/lib/core/hidden-characters";

/** What every channel says of an event, each in its own form. Any text in it may come from an agent or a tool. */
export interface Message {
  title: string;
  sentence: string;
  facts: { label: string; text: string }[];
  /** A page of the console. Opening it changes nothing. */
  link: { label: string; url: string };
  /** The same for programs. */
  data: object;
  /** Only while a request waits for a decision. */
  question?: {
    approvalId: string;
    revision: number;
    /** Only the console can approve it. */
    needsConsole: boolean;
    /** Masked JSON, for a channel in which people decide. */
    arguments?: string;
  };
}

const CUT = "… (cut short)";

/** One line, in which nothing is invisible or changes direction, and nothing is left out unannounced. */
export function inertLine(text: string, longest: number): string {
  const parts = splitHidden(text, false).map((part) =>
    part.hidden ? `[${nameCodePoints(part.text)}]` : part.text,
  );
  const line = parts.join("");
  if (line.length <= longest) return line;
  return line.slice(0, longest - CUT.length).replace(/\p{Cs}$/u, "") + CUT;
}

/** The three characters that are markup to both Slack and HTML. */
export function escapeMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
