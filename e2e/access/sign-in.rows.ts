import { PASSWORD, tokenOf } from "../support/product";
import { fetchCsrf } from "../support/sign-in";
import { everyone, people, type Row } from "./row";

export const rows: Row[] = [
  { target: "GET /", allowed: people, prepare: () => ({ status: 307 }) },
  { target: "GET /setup", allowed: everyone },
  { target: "GET /set-password", allowed: everyone },
  {
    target: "GET /sign-in",
    allowed: everyone,
    prepare: (world, who) => (who in world.people ? { status: 307 } : { shows: "Sign in to Gatehouse" }),
  },
  {
    target: "GET /api/auth/[...nextauth]",
    allowed: everyone,
    prepare: () => ({ params: { nextauth: "csrf" }, shows: "csrfToken" }),
  },
  {
    target: "POST /api/auth/[...nextauth]",
    allowed: everyone,
    async prepare({ product, people }) {
      const { csrfToken, cookie } = await fetchCsrf(product.url);
      const fields = { csrfToken, email: people.member.email, password: PASSWORD, json: "true" };
      return {
        params: { nextauth: "callback/credentials" },
        headers: { cookie },
        input: new URLSearchParams({ ...fields, callbackUrl: "/account" }),
        shows: "/account",
      };
    },
  },
  { target: "GET /api/console/changes", allowed: people, prepare: () => ({ shows: "data: changed" }) },
  {
    target: "describeLinkAction",
    allowed: everyone,
    async prepare({ product }) {
      const { link, email } = await product.invite("member");
      return { input: { token: tokenOf(link) }, shows: email };
    },
  },
  {
    target: "setPasswordAction",
    note: "with a link",
    allowed: everyone,
    prepare: async ({ product }) => ({
      input: { token: tokenOf((await product.invite("member")).link), password: PASSWORD },
    }),
  },
  {
    target: "setPasswordAction",
    note: "without a link",
    allowed: [],
    prepare: () => ({ input: { token: "ghl_unknown", password: PASSWORD } }),
  },
  {
    target: "createFirstAdminAction",
    note: "with the link that has already made this world's admin",
    allowed: [],
    prepare: ({ product }) => ({
      input: {
        token: tokenOf(product.server.firstAdminLink),
        name: "Second",
        email: "second@example.com",
        password: PASSWORD,
      },
    }),
  },
];
