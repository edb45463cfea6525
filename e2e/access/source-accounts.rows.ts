import { people, type Row } from "./row";
import type { World } from "./world";

/** Nothing is ever sent to these addresses. */
const SETTINGS = {
  kind: "http",
  url: "https://api.example.com/notes",
  auth: {
    type: "oauthCode",
    accounts: "perUser",
    authorizationUrl: "https://login.example.com/authorize",
    tokenUrl: "https://login.example.com/token",
    clientId: "gatehouse",
  },
};

async function sourceWithAccounts({ product }: World): Promise<string> {
  const [known] = await product.sql("SELECT id FROM sources WHERE name = 'personal'");
  const source = { name: "personal", zone: "internal", settings: SETTINGS };
  return (known ?? (await product.act("addSourceAction", source))).id;
}

const connecting = (personal: boolean) => async (world: World) => ({
  input: { sourceId: await sourceWithAccounts(world), personal },
  shows: "code_challenge",
});

/** A lapsed account needs no tokens. */
const disconnecting = (personal: boolean) => async (world: World) => {
  const sourceId = await sourceWithAccounts(world);
  const userId = world.people.member.id;
  await world.product.sql(
    "INSERT INTO source_accounts (id, source_id, user_id, connected_by, connected_at) VALUES ($1, $2, $3, $4, now())",
    [`acct_${personal}`, sourceId, personal ? userId : null, userId],
  );
  return { input: { sourceId, personal } };
};

export const rows: Row[] = [
  { target: "connectAccountAction", note: "their own", allowed: people, prepare: connecting(true) },
  { target: "connectAccountAction", note: "the source's", allowed: ["admin"], prepare: connecting(false) },
  {
    target: "disconnectAccountAction",
    note: "the member's",
    allowed: ["member"],
    prepare: disconnecting(true),
  },
  {
    target: "disconnectAccountAction",
    note: "the source's",
    allowed: ["admin"],
    prepare: disconnecting(false),
  },
  {
    target: "GET /oauth/callback/[source]",
    allowed: people,
    prepare: () => ({ params: { source: "personal" }, shows: "The account was not connected" }),
  },
];
