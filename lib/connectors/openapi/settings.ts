import { z } from "zod";
import { accessFields } from "../http/access-settings";
import type { SettingsSummary } from "../settings";
import { webUrlSchema } from "../web-url";

export const isWebAddress = (spec: string) => /^https?:\/\//i.test(spec);

export const openapiSettingsSchema = z
  .strictObject({
    kind: z.literal("openapi"),
    /** The document's path or URL. */
    spec: z
      .string()
      .min(1, "must not be empty")
      .refine((spec) => !/[\0\n]/.test(spec), "must be a path or a URL. A document's text goes in document")
      .refine((spec) => !isWebAddress(spec) || URL.canParse(spec), "is not a valid URL")
      .optional(),
    /** The text of an uploaded document. */
    document: z.string().min(1, "must not be empty").optional(),
    /** Replaces the document's servers, base path included. */
    url: webUrlSchema.optional(),
    /** The names of the operations to offer. Unset: all. */
    operations: z.array(z.string()).min(1, "must name an operation").optional(),
    /** Parameters that carry the credential, though no security scheme says so. */
    credentialParameters: z.array(z.string()).optional(),
    ...accessFields,
  })
  .superRefine(({ spec, document, url, auth }, context) => {
    if (auth?.type === "oauthCode" && url === undefined) {
      const message =
        "is required with oauthCode, so that the document cannot choose who receives people's tokens";
      context.addIssue({ code: "custom", path: ["url"], message });
    }
    if (spec === undefined && document === undefined) {
      context.addIssue("give spec (the path or URL of an OpenAPI document) or document (its text)");
    } else if (spec !== undefined && document !== undefined) {
      context.addIssue("give either spec or document, not both");
    }
  });

export type OpenapiSettings = z.output<typeof openapiSettingsSchema>;

export function describeOpenapi({ spec, url, headers = {} }: OpenapiSettings): SettingsSummary {
  const place = url ?? spec ?? "uploaded document";
  const target = isWebAddress(place) ? new URL(place).origin : place;
  return { kind: "openapi", transport: "http", target, envNames: [], headerNames: Object.keys(headers) };
}
