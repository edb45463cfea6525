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
