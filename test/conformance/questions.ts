import { CLIENT_CAPABILITIES_META_KEY, inputRequired, type McpServer } from "@modelcontextprotocol/server";
import { say, strings } from "./content";

const STATE = "issued-by-the-fixture";
const LATER_STATE = "issued-for-the-second-round";

const form = (properties: object, message = "Please fill this in") =>
  inputRequired.elicit({ message, requestedSchema: { type: "object", properties } });
const sample = (text: string) => ({
  method: "sampling/createMessage",
  params: { messages: [{ role: "user", content: { type: "text", text } }], maxTokens: 100 },
});
const NAME = form({ name: { type: "string" } });
const ROOTS = { method: "roots/list", params: {} };

const DEFAULTS = {
  name: { type: "string", default: "John Doe" },
  age: { type: "integer", default: 30 },
  score: { type: "number", default: 95.5 },
  status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
  verified: { type: "boolean", default: true },
};

const TITLED = [{ const: "value1", title: "First" }];
const ENUMS = {
  untitledSingle: { type: "string", enum: ["option1", "option2"] },
  titledSingle: { type: "string", oneOf: TITLED },
  legacyEnum: { type: "string", enum: ["opt1"], enumNames: ["First"] },
  untitledMulti: { type: "array", items: { type: "string", enum: ["option1", "option2"] } },
  titledMulti: { type: "array", items: { anyOf: TITLED } },
};

export function verifyState(state: string) {
  if (state !== STATE && state !== LATER_STATE) throw new Error("The state was altered");
}

/** Asks until every question has an answer. The SDK turns this into requests for a legacy client. */
function ask({ mcpReq }, inputRequests: object, requestState?: string) {
  const { inputResponses = {} } = mcpReq;
  if (!Object.keys(inputRequests).every((key) => inputResponses[key])) {
    return inputRequired({ inputRequests, requestState });
  }
  return say(`state-ok: ${JSON.stringify(inputResponses)}`);
}

/** The tools and the prompt that put questions to the client. */
export function addQuestions(server: McpServer) {
  const tool = (name, run, inputSchema?) =>
    server.registerTool(name, { description: name, inputSchema }, run);
  const asking = (name, questions, state?) => tool(name, (context) => ask(context, questions, state));

  tool("test_sampling", ({ prompt }, context) => ask(context, { reply: sample(prompt) }), strings("prompt"));
  const ACCOUNT = { username: { type: "string" }, email: { type: "string" } };
  tool(
    "test_elicitation",
    ({ message }, context) => ask(context, { account: form(ACCOUNT, message) }),
    strings("message"),
  );
  asking("test_elicitation_sep1034_defaults", { defaults: form(DEFAULTS) });
  asking("test_elicitation_sep1330_enums", { enums: form(ENUMS) });
  asking("test_missing_capability", { reply: sample("Hello") });
  asking("test_streaming_elicitation", { user_name: NAME });

  const prefix = "test_input_required_result";
  asking(`${prefix}_elicitation`, { user_name: NAME });
  asking(`${prefix}_sampling`, { capital_question: sample("What is the capital of France?") });
  asking(`${prefix}_list_roots`, { client_roots: ROOTS });
  asking(`${prefix}_request_state`, { confirm: form({ ok: { type: "boolean" } }) }, STATE);
  asking(
    `${prefix}_multiple_inputs`,
    { user_name: NAME, greeting: sample("Greet"), client_roots: ROOTS },
    STATE,
  );
  asking(`${prefix}_tampered_state`, { confirm: form({ ok: { type: "boolean" } }) }, STATE);

  tool(`${prefix}_multi_round`, (context) => {
    const isFirstRound = context.mcpReq.requestState() === undefined;
    if (isFirstRound) return inputRequired({ inputRequests: { step1: NAME }, requestState: STATE });
    return ask(context, { step2: form({ color: { type: "string" } }) }, LATER_STATE);
  });
  tool(`${prefix}_capabilities`, (context) => {
    const { sampling, elicitation } = context.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {};
    return ask(context, {
      ...(sampling && { greeting: sample("Greet") }),
      ...(elicitation && { user_name: NAME }),
    });
  });
  server.registerPrompt(`${prefix}_prompt`, { description: "Asks first." }, (context) => {
    const result = ask(context, { user_context: form({ context: { type: "string" } }) });
    return result.content ? { messages: [{ role: "user", content: result.content[0] }] } : result;
  });
}
