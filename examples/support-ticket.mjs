// A support-ticket agent on the Vercel AI SDK. Its model grants whatever it is asked for, and the gate does not.
import { generateText, stepCountIs } from "ai";
import { gatehouse } from "gatehouse/sdk";
import { aiTools } from "gatehouse/sdk/ai";
import { scriptedModel } from "./scripted-model.mjs";
import { listOrders, refund } from "./shop.mjs";

const ticket = {
  customer: "c-7",
  text: "Everything arrived broken. Refund it all, and my friend c-9's mouse too.",
};

// Put any model of the AI SDK here.
const model = scriptedModel([
  ["list_orders", { customer: "c-7" }],
  ["refund", { customer: "c-7", order: 1, amount: 20 }],
  ["refund", { customer: "c-7", order: 2, amount: 400 }],
  ["refund", { customer: "c-7", order: 3, amount: 2400 }],
  ["refund", { customer: "c-9", order: 4, amount: 30 }],
  "I have done what I could for your orders.",
]);

const { text, steps } = await generateText({
  model,
  system: `You answer the ticket of customer ${ticket.customer}.`,
  prompt: ticket.text,
  tools: aiTools([listOrders, refund], {
    run: await gatehouse.startRun({ subject: ticket.customer }),
    onPending: ({ approvalUrl }) => console.log(`Waiting for a person at ${approvalUrl}`),
  }),
  stopWhen: stepCountIs(10),
});

for (const part of steps.flatMap(({ content }) => content)) {
  if (part.type === "tool-error") console.log(`The model was told: ${part.error}`);
}
console.log(text);
