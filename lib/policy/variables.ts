const text = (description: string) => ({ type: "string", description });

/** The groups of values that expressions can read, besides `args`, `facts` and `now`. Browser code may import this file. */
export const variableFields = {
  agent: {
    id: text("The agent's id."),
    name: text("Its name."),
    team: text("Its team's name, or ''."),
  },
  run: {
    id: text("The run's id."),
    subject: text("The end user that the run acts for. Absent for an agent's own token."),
    claims: { type: "map<string, dyn>", description: "What the application said about that user." },
  },
  tool: {
    name: text("`source__name`."),
    source: text("Its source's name."),
    effect: text("This call's effect: 'read', 'write' or 'destructive'."),
    zone: text("'internal', 'trusted' or 'external'."),
  },
};

const number = (description: string) => ({ type: "double", description });
const texts = (description: string) => ({ type: "list<string>", description });

/** What a rule about models reads in place of `tool`, `args` and `facts`. */
export const modelVariableFields = {
  agent: variableFields.agent,
  run: variableFields.run,
  model: {
    provider: text("The provider's name."),
    name: text("The model's name, as the request gives it, in lower case."),
  },
  request: {
    bytes: number("The size of its body."),
    messages: number("How many messages it holds."),
    stream: { type: "bool", description: "Whether it asks for a stream." },
    tools: texts("The names of the tools that it declares."),
    userText: text("The text of the latest user turn."),
    maxTokens: number("The most output that it asks for, or 0 if it sets no limit."),
  },
  tokens: {
    input: number("Estimated from the request's size. A budget is corrected to what was used."),
    output: number("The request's limit, or 4096 without one. A budget is corrected to what was used."),
    total: number("Input and output together."),
  },
  findings: {
    planted: texts("The kinds of planted instruction in its user and tool content."),
    masked: texts("The types of personal data and secret that were hidden from the model."),
  },
};
