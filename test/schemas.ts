import type { Json } from "@/lib/json/value";
import { type CompileOptions, compileSchema } from "@/lib/schemas/compile";

export async function validatorFor(schema: Json, options?: CompileOptions) {
  const compiled = await compileSchema(schema, options);
  if (!compiled.ok) throw new Error(compiled.reason);
  return compiled.validate;
}

/** The paths of the issues that a value has. */
export async function faultsIn(value: Json, schema: Json, options?: CompileOptions) {
  return (await validatorFor(schema, options))(value).map(({ path }) => path);
}

export async function passes(value: Json, schema: Json, options?: CompileOptions) {
  return (await faultsIn(value, schema, options)).length === 0;
}
