import { finishesWithin, SECOND } from "@/lib/core/clock";
import type { SourceFault } from "../../connector";
import { misbehaved, unavailable } from "../../faults";
import type { Child } from "./child";
import { LineReader } from "./lines";
import type { Exchange, Transport, TransportHost } from "./transport";

/** How much text may wait for a child that is not reading. */
const MAX_QUEUED_LENGTH = 64 * 1024 * 1024;

/** An oversized line is read to its end to learn whose it is, but not for ever. */
const MAX_SKIPPED_BYTES = 256 * 1024 * 1024;

/** One JSON-RPC message a line, over a child's standard input and output. */
export class StdioTransport implements Transport {
  private readonly child: Child;
  private readonly host: TransportHost;
  private readonly exit: Promise<SourceFault>;
  private readonly outputClosed: Promise<void>;
  private queue: { text: string; exchange?: Exchange }[] = [];
  private queuedLength = 0;
  private pipeBroke = false;

  constructor(child: Child, host: TransportHost) {
    this.child = child;
    this.host = host;
    const { stdin, stdout } = child.process;
    this.exit = new Promise((resolve) =>
      child.process.once("exit", (...cause) => resolve(exitFault(...cause))),
    );
    this.outputClosed = new Promise((resolve) => stdout.once("close", resolve));

    const lines = new LineReader({ maxBytes: host.maxMessageBytes, onLine: (line) => host.onFrame(line) });
    stdout.on("data", (chunk: Buffer) => {
      lines.write(chunk);
      if (lines.unfinishedBytes > host.maxMessageBytes() + MAX_SKIPPED_BYTES) {
        stdout.destroy();
        void this.end(misbehaved("The source's program wrote a line that never ends."));
      }
    });
    stdout.on("end", () => lines.end());
    stdout.on("error", this.onPipeBroken).on("end", this.onPipeBroken);
    stdin.on("error", this.onPipeBroken).on("drain", this.flush);
    void this.exit.then((fault) => this.end(fault));
  }

  request(text: string, exchange: Exchange): void {
    if (this.queuedLength > MAX_QUEUED_LENGTH) {
      exchange.fail(unavailable("The source's program is not reading its input."));
    } else {
      this.enqueue(text, exchange);
    }
  }

  async tell(text: string): Promise<void> {
    if (this.queuedLength <= MAX_QUEUED_LENGTH) this.enqueue(text);
  }

  async close(): Promise<void> {
    await this.child.endTree();
    this.child.process.stdout.destroy();
  }

  private enqueue(text: string, exchange?: Exchange): void {
    if (this.queue.length === 0) setImmediate(this.flush);
    this.queue.push({ text, exchange });
    this.queuedLength += text.length;
  }

  /** Everything queued in one turn of the event loop leaves in one write. */
  private readonly flush = (): void => {
    const { stdin } = this.child.process;
    if (!stdin.writable || stdin.writableNeedDrain) return;

    const batch = this.queue.filter(({ exchange }) => !exchange?.settled);
    this.queue = [];
    this.queuedLength = 0;
    if (batch.length === 0) return;

    stdin.write(`${batch.map(({ text }) => text).join("\n")}\n`);
    // A write fails on the spot only if no byte of it was taken.
    if (stdin.errored) return;
    for (const { exchange } of batch) {
      if (exchange) exchange.sent = true;
    }
  };

  /** A broken pipe nearly always means an exit, whose code tells an admin more. */
  private readonly onPipeBroken = async (): Promise<void> => {
    if (this.pipeBroke) return;
    this.pipeBroke = true;
    if (!(await finishesWithin(this.host.clock, SECOND, this.exit))) {
      await this.end(unavailable("The source's program closed its input or its output."));
    }
  };

  private async end(fault: SourceFault): Promise<void> {
    this.host.onEnded(fault);
    const treeEnded = this.child.endTree();
    // Answers written just before the exit are still in the pipe.
    await Promise.race([this.outputClosed, treeEnded]);
    this.host.onSilenced(fault);
  }
}

function exitFault(code: number | null, signal: NodeJS.Signals | null): SourceFault {
  if (code === null) return unavailable(`The source's program was ended by ${signal}.`);
  const hint = code === 127 ? " (command not found)" : "";
  return unavailable(`The source's program exited with code ${code}${hint}.`);
}
