import { Readable } from "node:stream";
import type { JsonObject } from "@/lib/json/value";
import type { Outlet } from "./turn/request";

/** An outlet that is read as a Node.js stream, and has the provider wait while its reader is behind. */
export class StreamOutlet implements Outlet {
  readonly body: Readable;
  readonly #frame: (event: JsonObject) => string;
  #isFull = false;
  #resume: (() => void) | undefined;

  constructor(frame: (event: JsonObject) => string) {
    this.#frame = frame;
    const goOn = () => {
      this.#isFull = false;
      this.#resume?.();
    };
    this.body = new Readable({ read: goOn }).once("close", goOn);
  }

  send(event: JsonObject): void {
    this.write(this.#frame(event));
  }

  ready(): Promise<void> | undefined {
    if (!this.#isFull) return undefined;
    return new Promise((resolve) => {
      this.#resume = resolve;
    });
  }

  /** `null` ends the stream. */
  write(chunk: string | null): void {
    if (!this.body.destroyed && chunk !== "") this.#isFull = !this.body.push(chunk);
  }
}
