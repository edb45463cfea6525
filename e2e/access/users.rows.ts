import { PASSWORD } from "../support/product";
import { people, type Row } from "./row";
import type { World } from "./world";

async function newestSession({ product }: World, userId: string) {
  const [session] = await product.sql("SELECT id FROM sessions WHERE user_id = $1 ORDER BY id DESC", [
    userId,
  ]);
  return { input: { id: session.id } };
}

export const rows: Row[] = [
  {
    target: "GET /users",
    allowed: ["admin", "auditor"],
    prepare: ({ people }) => ({ shows: people.admin.email }),
  },
  {
    target: "GET /users/[id]",
    allowed: ["admin", "auditor"],
    prepare: ({ people }) => ({ params: { id: people.admin.id }, shows: people.admin.email }),
  },
  { target: "GET /account", allowed: people, prepare: (world, who) => ({ shows: world.people[who].email }) },
  {
    target: "inviteUserAction",
    allowed: ["admin"],
    prepare: () => ({
      input: { name: "Invited", email: "invited@example.com", role: "admin" },
      shows: "#ghl_",
    }),
  },
  {
    target: "updateUserAction",
    allowed: ["admin"],
    prepare: ({ people }) => ({ input: { id: people.member.id, groups: ["finance"] } }),
  },
  {
    target: "setUserDisabledAction",
    allowed: ["admin"],
    prepare: async ({ product }) => ({ input: { id: (await product.invite("member")).id, disabled: true } }),
  },
  {
    target: "resetPasswordAction",
    allowed: ["admin"],
    prepare: async ({ product }) => ({
      input: { email: (await product.invite("member")).email },
      shows: "#ghl_",
    }),
  },
  {
    target: "signOutEverywhereAction",
    allowed: ["admin"],
    prepare: async ({ product }) => ({ input: { id: (await product.addPerson("member")).id } }),
  },
  {
    target: "endSessionAction",
    note: "a session of the member's",
    allowed: ["member", "admin"],
    async prepare(world) {
      await world.product.signIn(world.people.member.email);
      return newestSession(world, world.people.member.id);
    },
  },
  {
    target: "changePasswordAction",
    allowed: people,
    prepare: () => ({ input: { current: PASSWORD, password: PASSWORD } }),
  },
];
