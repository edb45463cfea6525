import { people, type Row } from "./row";

const TOKEN = { name: "Report", scopes: ["traces:read"], days: 7 };

export const rows: Row[] = [
  { target: "createApiTokenAction", allowed: people, prepare: () => ({ input: TOKEN, shows: "ghk_" }) },
  {
    target: "revokeApiTokenAction",
    note: "a token of the member's",
    allowed: ["member", "admin"],
    prepare: async ({ product, people }) => ({
      input: { id: (await product.act("createApiTokenAction", TOKEN, people.member)).id },
    }),
  },
];
