import type { Principal, Row } from "./row";

const overseers: Principal[] = ["admin", "approver", "auditor"];

export const rows: Row[] = [
  {
    target: "GET /api/v1/admin/masking",
    allowed: ["admin token"],
    prepare: () => ({ shows: "exceptionCount" }),
  },
  { target: "GET /masking", allowed: overseers, prepare: () => ({ shows: "Dictionaries" }) },
  { target: "GET /masking/types", allowed: overseers, prepare: () => ({ shows: "resident_number" }) },
  {
    target: "trySampleAction",
    allowed: ["admin"],
    prepare: () => ({ input: { sample: "Write to jane@acme.io" }, shows: "j***@acme.io" }),
  },
  {
    target: "editMaskingAction",
    allowed: ["admin"],
    async prepare({ product, uniqueName }) {
      const [{ version }] = await product.sql(
        "SELECT coalesce(max(version), 0) AS version FROM masking_settings",
      );
      return { input: { version, list: "exceptions", values: [uniqueName("exception")] } };
    },
  },
];
