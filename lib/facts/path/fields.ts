import type { Fields } from "../fields";

export const pathFields = {
  paths: {
    type: "list<string>",
    description: "Each path argument, with `/` between its parts and no `.` or inner `..`.",
  },
  names: { type: "list<string>", description: "Their last parts, such as '.env'." },
  extensions: { type: "list<string>", description: "Their extensions in lower case, such as '.pem'." },
  absolute: { type: "bool", description: "One of them starts at a root, a drive or a home folder." },
  climbs: { type: "bool", description: "One of them leads above the folder that it starts from." },
} satisfies Fields;
