// Stands in for Gatehouse: starts the given command as a source, prints its process ids, and waits to be killed.
import { connect } from "@/lib/connectors/kinds";
import { systemClock } from "@/lib/core/clock";
import { defaultLimits } from "@/lib/core/limits";

const host = { clock: systemClock, limits: () => defaultLimits, onOffersChanged() {}, onEnded() {} };
const connection = await connect({ kind: "mcp", command: process.argv.slice(2) }, host);
const offer = { kind: "tool" as const, name: "family", definition: {} };
console.log(
  JSON.stringify(await connection.call({ offer, arguments: { detached: true }, runId: "run", channel: {} })),
);
