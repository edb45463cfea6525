const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ZERO = 0x30;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;
const OPEN_BRACE = 0x7b;
const CLOSE_BRACE = 0x7d;

const MAX_OUTLINE_BYTES = 1024;

/**
 * Reduces a JSON object of any size to its top level, such as `{"result":0,"id":7}`, in constant memory.
 * That tells whose answer an unreadable message was, so that only that call fails.
 */
export class Outline {
  private readonly kept: number[] = [];
  private depth = 0;
  private inString = false;
  private escaped = false;

  write(bytes: Uint8Array): this {
    for (let index = 0; index < bytes.length; index++) {
      const byte = bytes[index] as number;
      if (this.inString) {
        this.inString = this.escaped || byte !== QUOTE;
        this.escaped = !this.escaped && byte === BACKSLASH;
      } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
        if (++this.depth === 2) this.keep(ZERO);
      } else if (this.depth === 0) {
        continue;
      } else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) {
        if (--this.depth === 0) this.keep(byte);
        continue;
      } else if (byte === QUOTE) {
        this.inString = true;
      }
      if (this.depth === 1) this.keep(byte);
    }
    return this;
  }

  toString(): string {
    return Buffer.from(this.kept).toString();
  }

  private keep(byte: number): void {
    if (this.kept.length < MAX_OUTLINE_BYTES) this.kept.push(byte);
  }
}
