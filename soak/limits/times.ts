import { setTimeout as sleep } from "node:timers/promises";
import { COMPLETED, COMPLETIONS, completion, DONE, type Probe, refusalUnless } from "./probe";

const SHORTENED = { setTo: 2, margin: 1 };

export const timeProbes: Probe[] = [
  {
    ...SHORTENED,
    limit: "callSeconds",
    via: "http source",
    attempt: async ({ gate }, seconds) =>
      refusalUnless(DONE, await gate.call("http__read", { ms: seconds * 1000 })),
  },
  {
    ...SHORTENED,
    limit: "modelSeconds",
    via: "provider",
    attempt: async ({ gate }, seconds) =>
      refusalUnless(
        COMPLETED,
        await gate.send(COMPLETIONS, completion("Hi", { metadata: { ms: seconds * 1000 } })),
      ),
  },
  {
    ...SHORTENED,
    limit: "approvalSeconds",
    via: "REST",
    says: "APPROVAL_EXPIRED",
    async attempt({ gate }, seconds) {
      const { id } = JSON.parse((await gate.call("http__drop", { n: seconds })).text);
      await sleep(seconds * 1000);
      return refusalUnless(/"status":"pending"/, await gate.send(`/v1/calls/${id}?waitSeconds=0`));
    },
  },
  {
    ...SHORTENED,
    limit: "runSeconds",
    via: "REST",
    says: "expired",
    async attempt({ gate }, seconds) {
      const token = await gate.newRun();
      await sleep(seconds * 1000);
      return refusalUnless(DONE, await gate.call("http__read", {}, token));
    },
  },
];
