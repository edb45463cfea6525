import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { answer } from "./mcp-server";

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  if (message.id === undefined) continue;
  await pipeline((await answer(message)).stream, process.stdout, { end: false });
  process.stdout.write("\n");
}
