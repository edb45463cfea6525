import type { Context } from "@/lib/context";
import { openContext } from "@/lib/runtime/context";
import { DEFAULT_HOST } from "./arguments";
import { recallSiteUrl } from "./site-url";
import { type Invocation, type Storage, visitStorage } from "./storage";

/** The context of an existing installation, whether or not its server is running. Nothing is started in it. */
export async function visitInstallation(dataDir: string, invocation: Invocation): Promise<Context> {
  return contextOn(await visitStorage(dataDir, invocation), dataDir, invocation);
}

export async function contextOn(
  storage: Storage,
  dataDir: string,
  { environment, lifetime }: Invocation,
): Promise<Context> {
  const site = { url: await recallSiteUrl(dataDir, environment), host: DEFAULT_HOST };
  const context = await openContext({ ...storage, site, adminToken: environment.adminToken });
  lifetime.defer(context.close);
  return context;
}
