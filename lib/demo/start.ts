import type { Context } from "@/lib/context";
import { DAY } from "@/lib/core/clock";
import { newToken } from "@/lib/crypto/tokens";
import { signal } from "@/lib/db/signals";
import { startChat } from "./chat";
import { sourcesOf } from "./company";
import { openCustomerDatabase } from "./customer-database";
import type { Demo } from "./demo";
import { writeDocuments } from "./documents";
import { registerCompany } from "./register";
import { startRoutine } from "./routine";
import { startScriptedProvider } from "./scripted-provider";
import { companyFiles } from "./workspace";

interface DemoOptions {
  workspace: string;
  /** The workspace's own database, as its owner. */
  databaseUrl: string;
}

export interface RunningDemo extends Demo {
  /** Signs in once, within a day. It is kept only in this process, so a restart ends it. */
  link: string;
  visitorId: string;
  agentToken: string;
  /** Call it once the gate listens. Returns the function that stops the agent. */
  startAgent(gateUrl: string): () => Promise<void>;
  stop(): Promise<void>;
}

/** Starts the invented company's systems, and connects the gate to them. */
export async function startDemo(
  context: Context,
  { workspace, databaseUrl }: DemoOptions,
): Promise<RunningDemo> {
  const { clock, db, keys, log } = context;
  const files = companyFiles(workspace);
  // The same at every start, and different in every workspace.
  const credential = (name: string) => keys.digest("demo", name);
  const agentToken = `gha_${credential("agent")}`;

  await writeDocuments(files.documents);
  const customersUrl = await openCustomerDatabase(databaseUrl, credential("database"));
  const chat = await startChat({
    file: files.messages,
    token: credential("chat"),
    clock,
    // Open consoles refresh on it.
    onPosted: () => void signal(db, "source").catch((error) => log.error("Announcing a chat message", error)),
  });
  const provider = await startScriptedProvider(credential("provider"));
  const stop = async () => void (await Promise.all([chat.stop(), provider.stop()]));

  try {
    const sources = sourcesOf({ databaseUrl: customersUrl, documents: files.documents, chat });
    const visitorId = await registerCompany(context, { sources, provider: provider.fields, agentToken });
    const own = await db.source.findMany({ where: { name: { in: sources.map(({ name }) => name) } } });
    await Promise.all(own.map(({ id }) => context.sources.checkNow(id)));
    return {
      ...oneTimeLink(context, visitorId),
      visitorId,
      agentToken,
      messages: chat.messages,
      startAgent: (gateUrl) => startRoutine(context, { gateUrl, token: agentToken, file: files.progress }),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function oneTimeLink(
  { clock, keys, site }: Context,
  userId: string,
): Pick<RunningDemo, "link" | "redeemLink"> {
  const token = newToken("ghl");
  const expiresAt = clock.now() + DAY;
  let unused: string | undefined = keys.digest("token", token);
  return {
    link: `${site.url}/demo/enter#${token}`,
    redeemLink(offered) {
      if (keys.digest("token", offered) !== unused || clock.now() >= expiresAt) return undefined;
      unused = undefined;
      return userId;
    },
  };
}
