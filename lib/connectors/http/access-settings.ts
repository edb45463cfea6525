import { z } from "zod";
import { HEADER_NAME } from "../header-name";
import { headersSchema } from "../mcp/settings";
import { apiCodeSchema, clientCredentialsSchema } from "../oauth/settings";

const text = z.string().trim().min(1, "must not be empty");
const token = text.regex(/^[\x20-\x7e]*$/, "must be one line of ASCII text");

const authSchema = z.discriminatedUnion(
  "type",
  [
    z
      .strictObject({
        type: z.literal("apiKey"),
        key: token,
        /** Unset: where the document says, or else a header. */
        in: z.enum(["header", "query", "cookie"]).optional(),
        /** Unset: the name that the document gives. */
        name: text.optional(),
      })
      .refine((auth) => auth.in === "query" || HEADER_NAME.test(auth.name ?? "unset"), {
        path: ["name"],
        error: "must be one word, without a colon",
      }),
    z.strictObject({ type: z.literal("bearer"), token }),
    z.strictObject({
      type: z.literal("basic"),
      username: z.string().refine((name) => !name.includes(":"), "must not contain a colon"),
      password: z.string().optional(),
    }),
    clientCredentialsSchema,
    apiCodeSchema,
  ],
  "must be one of apiKey, bearer, basic, oauth, oauthCode",
);

/** The settings that the `openapi` and `http` kinds share. */
export const accessFields = {
  auth: authSchema.optional(),
  headers: headersSchema.optional(),
  /** Lets a path argument hold slashes, sent as %2F. Only for an API that does not decode them before it routes. */
  allowSlashes: z.boolean().optional(),
};

export type AuthSettings = z.output<typeof authSchema>;

export type AccessSettings = z.output<z.ZodObject<typeof accessFields>> & { url?: string };
