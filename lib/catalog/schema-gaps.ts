import type { Offer } from "@/lib/connectors/connector";
import { compileSchema } from "@/lib/schemas/compile";
import { argumentSchemaOf } from "./argument-schema";

/** The faulty parts of a schema that is otherwise enforced. A call that reaches one is denied. */
export async function schemaGapsOf(offer: Offer): Promise<string[]> {
  const compiled = await compileSchema(argumentSchemaOf(offer), { partial: true });
  return compiled.ok ? compiled.gaps : [];
}
