import { z } from "zod";
import { jsonObjectSchema } from "@/lib/json/schema";
import type { SettingsSummary } from "../settings";
import { webUrlSchema } from "../web-url";
import { accessFields } from "./access-settings";

export const httpSettingsSchema = z
  .strictObject({
    kind: z.literal("http"),
    /** `{name}` in its path, or as a value in its query, stands for an argument. */
    url: webUrlSchema,
    /** Unset: GET. */
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]))
      .optional(),
    /** The tool's name. Unset: `call`. */
    name: z
      .string()
      .regex(/^[\w-]{1,48}$/, "must be up to 48 letters, digits, _ and -")
      .optional(),
    description: z.string().optional(),
    /** The JSON Schema of the arguments. */
    schema: jsonObjectSchema
      .refine(({ type = "object" }) => type === "object", "must describe an object")
      .optional(),
    /** Where an argument goes. Unset: in the body for POST, PUT and PATCH, and otherwise in the query. */
    in: z.record(z.string(), z.enum(["query", "header", "cookie", "body"])).optional(),
    /** Unset: json. */
    body: z.enum(["json", "form", "multipart"]).optional(),
    ...accessFields,
  })
  .refine(({ auth }) => auth?.type !== "apiKey" || auth.name !== undefined, {
    path: ["auth", "name"],
    error: "is required",
  });

export type HttpSettings = z.output<typeof httpSettingsSchema>;

export function describeHttp({ url, method = "GET", headers = {} }: HttpSettings): SettingsSummary {
  const target = new URL(url).origin;
  return { kind: "http", transport: method, target, envNames: [], headerNames: Object.keys(headers) };
}
