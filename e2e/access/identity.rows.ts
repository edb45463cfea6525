import { createHash } from "node:crypto";
import { SSO_CLIENT, startIdentityProvider } from "../support/identity-provider";
import { everyone, people, type Row } from "./row";
import type { World } from "./world";

const TOKEN = { name: "Report", scopes: ["traces:read"], days: 7 };
const REGISTRATION = { client_name: "An editor", redirect_uris: ["https://editor.example.com/callback"] };
const VERIFIER = "v".repeat(43);

async function authorizationRequest({ product }: World) {
  const answer = await fetch(`${product.url}/api/oauth/register`, {
    method: "POST",
    body: JSON.stringify(REGISTRATION),
  });
  return new URLSearchParams({
    response_type: "code",
    client_id: (await answer.json()).client_id,
    redirect_uri: REGISTRATION.redirect_uris[0],
    code_challenge: createHash("sha256").update(VERIFIER).digest("base64url"),
    code_challenge_method: "S256",
  });
}

/** What the owner's consent page would send if they allowed the client. */
async function consentOfOwner(world: World, query: URLSearchParams) {
  const page = await fetch(`${world.product.url}/oauth/authorize?${query}`, {
    headers: world.credentials("owner"),
  });
  return { ticket: /ticket\W+([\w-]+)/.exec(await page.text())[1], allow: true };
}

/** Returns the form that redeems the code. */
async function connectOwner(world: World) {
  const query = await authorizationRequest(world);
  const back = await world.product.act(
    "answerConsentAction",
    await consentOfOwner(world, query),
    world.people.owner,
  );
  return new URLSearchParams({
    grant_type: "authorization_code",
    client_id: query.get("client_id"),
    code: new URL(back).searchParams.get("code"),
    code_verifier: VERIFIER,
  });
}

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

  { target: "GET /sign-in/refused", allowed: everyone },
  {
    target: "GET /users/sso",
    allowed: ["admin", "auditor"],
    prepare: () => ({ shows: "/api/auth/callback/sso" }),
  },
  {
    target: "saveSsoAction",
    allowed: ["admin"],
    async prepare({ product }) {
      const { issuer } = await startIdentityProvider(product.url, {});
      return { input: { issuer, ...SSO_CLIENT, mappings: [{ group: "*" }] } };
    },
  },
  { target: "removeSsoAction", allowed: ["admin"] },
  {
    target: "unlinkUserAction",
    allowed: ["admin"],
    prepare: ({ people }) => ({ input: { id: people.member.id } }),
  },

  { target: "GET /oauth/authorize", allowed: people, prepare: () => ({ shows: "client_id: is required" }) },
  {
    target: "answerConsentAction",
    note: "a request that the owner was shown",
    allowed: ["owner"],
    prepare: async (world) => ({
      input: await consentOfOwner(world, await authorizationRequest(world)),
      shows: "?code=",
    }),
  },
  {
    target: "endConnectionAction",
    note: "a connection of the owner's",
    allowed: ["owner", "admin"],
    async prepare(world) {
      await connectOwner(world);
      const [{ id }] = await world.product.sql("SELECT id FROM connections ORDER BY id DESC");
      return { input: { id } };
    },
  },
  {
    target: "POST /api/oauth/register",
    allowed: everyone,
    prepare: () => ({ input: REGISTRATION, status: 201 }),
  },
  {
    target: "POST /api/oauth/token",
    note: "with a code",
    allowed: everyone,
    prepare: async (world) => ({ input: await connectOwner(world), shows: "ghm_" }),
  },
  {
    target: "POST /api/oauth/revoke",
    allowed: everyone,
    prepare: () => ({ input: new URLSearchParams({ token: "a" }) }),
  },
];
