import type { Fields } from "../fields";

export const urlFields = {
  urls: { type: "list<string>", description: "Each URL argument, normalised, without its credentials." },
  hosts: {
    type: "list<string>",
    description: "Their hosts, in lower-case ASCII. A URL with no sure host gives ''.",
  },
  schemes: { type: "list<string>", description: "Their schemes, such as 'https'." },
  private: {
    type: "bool",
    description: "One of them names a private or local address, or has no sure host.",
  },
} satisfies Fields;
