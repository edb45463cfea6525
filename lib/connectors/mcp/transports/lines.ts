import { Outline } from "./outline";
import type { Frame } from "./transport";

const LINE_FEED = 0x0a;

export interface LineListener {
  maxBytes(): number;
  onLine(line: Frame): void;
  /** The line being read has just passed the limit. Its outline follows when it ends. */
  onOverflow?(): void;
}

/** Splits a byte stream at line feeds, in linear time, and never holds more than the limit. */
export class LineReader {
  private readonly listener: LineListener;
  private pieces: Buffer[] = [];
  private outline: Outline | undefined;
  /** The length so far of the line being read. */
  unfinishedBytes = 0;

  constructor(listener: LineListener) {
    this.listener = listener;
  }

  write(chunk: Buffer): void {
    const maxBytes = this.listener.maxBytes();
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end !== -1; end = chunk.indexOf(LINE_FEED, start)) {
      if (this.unfinishedBytes === 0 && end - start <= maxBytes) {
        this.listener.onLine(chunk.toString("utf8", start, end));
      } else {
        this.hold(chunk.subarray(start, end), maxBytes);
        this.finishLine();
      }
      start = end + 1;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start), maxBytes);
  }

  /** A last line needs no line feed. */
  end(): void {
    if (this.unfinishedBytes > 0) this.finishLine();
  }

  private hold(piece: Buffer, maxBytes: number): void {
    this.unfinishedBytes += piece.length;
    if (!this.outline && this.unfinishedBytes > maxBytes) {
      this.outline = new Outline();
      for (const held of this.pieces.splice(0)) this.outline.write(held);
      this.listener.onOverflow?.();
    }
    if (this.outline) this.outline.write(piece);
    else this.pieces.push(piece);
  }

  private finishLine(): void {
    const line = this.outline ?? Buffer.concat(this.pieces).toString();
    this.pieces = [];
    this.outline = undefined;
    this.unfinishedBytes = 0;
    this.listener.onLine(line);
  }
}
