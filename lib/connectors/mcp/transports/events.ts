import { createParser, type EventSourceParser } from "eventsource-parser";
import { LineReader } from "./lines";
import { Outline } from "./outline";
import type { Frame } from "./transport";

const CARRIAGE_RETURN = 0x0d;
const DATA_PREFIX = "data: ";

/** Room for an event's type and id beside its data. */
const FIELD_ALLOWANCE_BYTES = 256;

export interface EventListener {
  maxBytes(): number;
  onEvent(type: string, data: Frame): void;
  /** The event being read has just passed the limit. Its outline follows when it ends. */
  onOverflow?(): void;
}

/** Reads server-sent events. One that is too large is reduced to an outline, and the stream goes on. */
export class EventReader {
  /** Where and when to resume, if the server has said so. */
  lastEventId: string | undefined;
  retryMs: number | undefined;

  private readonly listener: EventListener;
  private readonly lines: LineReader;
  private readonly parser: EventSourceParser;
  private afterCarriageReturn = false;
  private eventLines: string[] = [];
  private eventBytes = 0;
  private outline: Outline | undefined;

  constructor(listener: EventListener) {
    this.listener = listener;
    this.lines = new LineReader({
      maxBytes: () => listener.maxBytes() + DATA_PREFIX.length,
      onLine: (line) => (line === "" ? this.finishEvent() : this.hold(line)),
      onOverflow: listener.onOverflow,
    });
    this.parser = createParser({
      onEvent: ({ id, event, data }) => {
        this.lastEventId = id ?? this.lastEventId;
        listener.onEvent(event ?? "message", data);
      },
      onRetry: (retryMs) => {
        this.retryMs = retryMs;
      },
    });
  }

  write(chunk: Buffer): void {
    if (chunk.length === 0) return;
    const needsRewriting = this.afterCarriageReturn || chunk.includes(CARRIAGE_RETURN);
    this.lines.write(needsRewriting ? this.withLineFeeds(chunk) : chunk);
  }

  /** A line may end in CR, LF or both, and a chunk may end between the two. */
  private withLineFeeds(chunk: Buffer): Buffer {
    const text = chunk.toString("latin1");
    const rest = this.afterCarriageReturn && text.startsWith("\n") ? text.slice(1) : text;
    this.afterCarriageReturn = text.endsWith("\r");
    return Buffer.from(rest.replace(/\r\n?/g, "\n"), "latin1");
  }

  private hold(line: Frame): void {
    if (typeof line !== "string") {
      this.outline ??= line;
      return;
    }
    if (line.startsWith(":")) return;
    if (this.outline) {
      this.outline.write(Buffer.from(line));
      return;
    }
    this.eventLines.push(line);
    // Other fields count too, so that no endless event can fill the memory.
    this.eventBytes += line.startsWith("data:") ? Buffer.byteLength(line) - "data:".length : line.length;
    if (this.eventBytes > this.listener.maxBytes() + FIELD_ALLOWANCE_BYTES) {
      this.outline = new Outline().write(Buffer.from(this.eventLines.splice(0).join("")));
      this.listener.onOverflow?.();
    }
  }

  private finishEvent(): void {
    const { eventLines, outline } = this;
    this.eventLines = [];
    this.eventBytes = 0;
    this.outline = undefined;
    if (outline) this.listener.onEvent("message", outline);
    else this.parser.feed(`${eventLines.join("\n").replace(/^\uFEFF/, "")}\n\n`);
  }
}
