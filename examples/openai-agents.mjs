// The shop's functions and the gate's own tools, in one agent of the OpenAI Agents SDK.
import { Agent, Runner } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { gatehouse } from "gatehouse/sdk";
import { agentTools } from "gatehouse/sdk/openai-agents";
import { refund } from "./shop.mjs";

// Put a model's name here, such as "gpt-5".
const model = new ScriptedModel([
  [functionCall("handbook__read", { path: "returns.md" }, { callId: "1" })],
  [functionCall("refund", { customer: "c-9", order: 4, amount: 30 }, { callId: "2" })],
  [assistantMessage("Your mouse has been refunded.")],
]);

const run = await gatehouse.startRun({ subject: "c-9" });
const tools = agentTools([refund, ...(await gatehouse.listTools())], { run });
const agent = new Agent({ name: "Support", model, tools });

// The library's own tracing would upload the conversation.
const { finalOutput } = await new Runner({ tracingDisabled: true }).run(agent, "My mouse arrived broken.");
console.log(finalOutput);
