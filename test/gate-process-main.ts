import { unlinkSync } from "node:fs";
import { json } from "node:stream/consumers";
import { decideApproval } from "@/lib/approvals/decide";
import { errorReply } from "@/lib/http/endpoint";
import { jsonReply } from "@/lib/http/exchange";
import { sendReply } from "@/lib/http/node";
import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";

const site = { url: "http://127.0.0.1", host: "127.0.0.1" };
const context = await startRuntime({ ...JSON.parse(process.argv[2]), site });

let trap: { moment: string; bait: string } | undefined;
process.on("message", (message) => {
  trap = message.trap;
  process.send("armed");
});

function reach(moment: string) {
  if (moment !== trap?.moment) return;
  try {
    unlinkSync(trap.bait);
    process.kill(process.pid, "SIGKILL");
  } catch {
    // Another process took the bait.
  }
}

const transaction = context.recorder.transaction.bind(context.recorder);
context.recorder.transaction = async (work) => {
  const entries = [];
  const result = await transaction(({ db, record }) =>
    work({ db, record: (entry) => entries.push(entry) && record(entry) }),
  );
  for (const { kind } of entries) reach(kind);
  return result;
};

const callSource = context.sources.call.bind(context.sources);
context.sources.call = async (sourceId, call) => {
  const delivery = await callSource(sourceId, call);
  reach(`source.${delivery.kind}`);
  return delivery;
};

/** Stands in for the console's action, so that people can decide in this process. */
async function serveDecisions(request, response) {
  try {
    const { actor, approvalId, decision } = await json(request);
    sendReply(
      response,
      jsonReply({ status: await decideApproval(context, actor, approvalId, { decision }) }),
    );
  } catch (error) {
    sendReply(response, errorReply(context, error));
  }
}

const server = createGateServer(context, serveDecisions);
server.listen(0, site.host, () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
