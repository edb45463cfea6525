import { declareTokens } from "@/lib/agents/access";
import { editWhitelist } from "@/lib/agents/grants";
import { createAgent } from "@/lib/agents/manage-agents";
import { hashPassword } from "@/lib/auth/passwords";
import { addSource, type NewSource, updateSource } from "@/lib/catalog/manage-sources";
import { openSettings } from "@/lib/catalog/source-settings";
import type { Context } from "@/lib/context";
import { systemActor } from "@/lib/core/actor";
import { newId } from "@/lib/core/ids";
import { newToken } from "@/lib/crypto/tokens";
import { setModelAccess } from "@/lib/models/access";
import { addProvider, updateProvider } from "@/lib/models/manage-providers";
import type { ProviderFields } from "@/lib/models/providers";
import { saveRule } from "@/lib/policy/store";
import { applyChange, type Change } from "@/lib/records/change";
import { AGENT, RULES } from "./company";
import { SCRIPTED } from "./demo";

interface Company {
  sources: NewSource[];
  provider: ProviderFields;
  agentToken: string;
}

const VISITOR = { name: "Demo Admin", email: "admin@example.com", role: "admin" } as const;

/**
 * Sets the company up in Gatehouse at the first start, as an admin would, so that a visitor may change all of it.
 * Later starts only follow its systems to their new addresses. Returns the visitor's user id.
 */
export function registerCompany(context: Context, company: Company): Promise<string> {
  return applyChange(context, systemActor, async (change) => {
    const visitor = await change.db.user.findFirst({ orderBy: { id: "asc" } });
    if (!visitor) return setUp(change, company);

    for (const source of company.sources) await followAddress(change, source, visitor.createdAt);
    await followProvider(change, company.provider, visitor.createdAt);
    return visitor.id;
  });
}

async function setUp(change: Change, { sources, provider, agentToken }: Company): Promise<string> {
  const userId = newId("usr", change.now.getTime());
  // A password that nobody knows: the printed link is the only way in.
  const passwordHash = await hashPassword(newToken("ghl"));
  await change.db.user.create({ data: { id: userId, ...VISITOR, passwordHash, createdAt: change.now } });
  change.record({ kind: "user.created", data: { userId, role: VISITOR.role } });

  for (const source of sources) await addSource(change, source);
  const { id: agentId } = await createAgent(change, { name: AGENT.name });
  await declareTokens(change, new Map([[agentId, agentToken]]));
  await editWhitelist(change, { holder: { agentId }, add: AGENT.grants });
  await addProvider(change, provider);
  await setModelAccess(change, { id: agentId, models: [`${SCRIPTED.provider}/${SCRIPTED.model}`] });
  for (const rule of RULES) await saveRule(change, { rule });
  return userId;
}

/** A source of the same name that was made after the set-up is the visitor's own, and is left alone. */
async function followAddress(change: Change, { name, settings }: NewSource, setUpAt: Date): Promise<void> {
  const source = await change.db.source.findFirst({
    where: { name, createdAt: setUpAt, kind: settings.kind },
  });
  if (!source) return;

  const address = Object.entries(settings).filter(([key]) => key === "url" || key === "root");
  const stored = openSettings(change.context.keys, source);
  await updateSource(change, { id: source.id, settings: { ...stored, ...Object.fromEntries(address) } });
}

async function followProvider(
  change: Change,
  { name, ...fields }: ProviderFields,
  setUpAt: Date,
): Promise<void> {
  const provider = await change.db.provider.findFirst({ where: { name, createdAt: setUpAt } });
  if (provider) await updateProvider(change, { id: provider.id, ...fields });
}
