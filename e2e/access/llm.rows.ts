import type { Row } from "./row";

const params = (path: string) => ({ provider: "mock", path });

export const rows: Row[] = [
  {
    target: "POST /api/llm/[provider]/[...path]",
    allowed: ["agent", "run"],
    prepare: () => ({
      params: params("v1/chat/completions"),
      input: { model: "large", messages: [{ role: "user", content: "Hi" }] },
      shows: "Hello.",
    }),
  },
  {
    target: "GET /api/llm/[provider]/[...path]",
    allowed: ["agent", "run"],
    prepare: () => ({ params: params("v1/models"), shows: "large" }),
  },
];
