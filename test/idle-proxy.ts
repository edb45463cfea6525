import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { SECOND } from "@/lib/core/clock";
import type { TestGate } from "./gate";
import { eventually } from "./scene";

const IDLE_LIMIT = 30 * SECOND;
const STEP = 10 * SECOND;

/**
 * A TCP proxy before a gate that cuts a connection on which the gate has been silent for 30 seconds. Only the time
 * that `pass` adds to the gate's clock counts, so a busy machine cuts nothing.
 */
export async function startIdleProxy({ url, clock }: Pick<TestGate, "url" | "clock">) {
  const idleFor = new Map<Socket, number>();
  let latestAsker: Socket;

  const server = createServer((near) => {
    const far = connect(Number(new URL(url).port), "127.0.0.1");
    idleFor.set(near, 0);
    near.on("data", (bytes) => {
      if (/tools\/call|\/v1\/calls/.test(bytes)) latestAsker = near;
      idleFor.set(near, 0);
    });
    far.on("data", () => idleFor.set(near, 0));
    for (const socket of [near, far]) {
      socket.on("error", () => {});
      socket.on("close", () => {
        near.destroy();
        far.destroy();
      });
    }
    near.pipe(far).pipe(near);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());

  function step() {
    for (const [socket, idle] of idleFor) {
      idleFor.set(socket, idle + STEP);
      if (idle + STEP >= IDLE_LIMIT) socket.destroy();
    }
    clock.advance(STEP);
  }

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Lets time pass in steps. After each, the gate gets the real time it needs to write to the latest call. */
    async pass(ms: number) {
      for (let passed = 0; passed < ms; passed += STEP) {
        step();
        await eventually(() => {
          if (idleFor.get(latestAsker) > 0) throw new Error("The gate has sent nothing");
        });
      }
    },
    /** Lets the idle limit pass with no chance for the gate to write. */
    stall() {
      for (let passed = 0; passed < IDLE_LIMIT; passed += STEP) step();
    },
  };
}
