import type { RequestListener } from "node:http";
import { createFirstAdminLink } from "@/lib/auth/first-admin";
import { prepareSignIn } from "@/lib/auth/sign-in";
import { loadConfig } from "@/lib/config/load";
import { makeHistory } from "@/lib/demo/history/make-history";
import { showDays } from "@/lib/demo/history/progress";
import { type RunningDemo, startDemo } from "@/lib/demo/start";
import { prepareWorkspace, refuseWorkspace } from "@/lib/demo/workspace";
import { shareContext } from "@/lib/http/shared-context";
import { loadNameLists } from "@/lib/masking/detect/names/lists";
import { Drain } from "@/lib/runtime/drain";
import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";
import { readTelemetrySettings } from "@/lib/telemetry/settings";
import type { StartCommand } from "./arguments";
import { reservePort } from "./port";
import { rememberSiteUrl } from "./site-url";
import { type Invocation, openStorage } from "./storage";
import { logStrayErrors } from "./stray-errors";

/** Passed in because it joins `lib` to `app`, which `lib` cannot see. */
export type LoadConsole = (localUrl: string) => Promise<RequestListener>;

/** Resolves once the server is up. */
export async function start(
  command: StartCommand,
  invocation: Invocation,
  loadConsole: LoadConsole,
): Promise<void> {
  const { configPath, host, port } = command;
  const { environment, lifetime } = invocation;
  refuseWorkspace(command.dataDir);
  const dataDir = command.demo ? await prepareWorkspace(command.dataDir, command.demo) : command.dataDir;
  const config = configPath ? await loadConfig(configPath, environment.variables) : undefined;
  const telemetry = readTelemetrySettings(environment.variables);
  const storage = await openStorage(dataDir, invocation);
  const reserved = await reservePort(host, port);
  const site = {
    url: environment.publicUrl ?? reserved.url,
    host,
    trustedProxies: environment.trustedProxies,
  };

  if (command.demo) {
    const stopping = new AbortController();
    void lifetime.ended.then(() => stopping.abort());
    const { signal } = stopping;
    const days = command.demo.historyDays;
    await makeHistory({
      ...storage,
      site,
      workspace: dataDir,
      days,
      signal,
      onDay: showDays(days, environment.log),
    });
    if (signal.aborted) return;
  }

  const { adminToken, log } = environment;
  const runtime = await startRuntime({ ...storage, adminToken, log, telemetry, site, config });
  const pages = new Drain();
  let demo: RunningDemo | undefined;
  // The company's systems outlast the calls that are still running against them.
  lifetime.defer(() => runtime.stop(pages.finished()).finally(() => demo?.stop()));
  if (command.demo) {
    demo = await startDemo(runtime, { workspace: dataDir, databaseUrl: storage.databaseUrl });
    runtime.demo = demo;
  }
  shareContext(runtime);
  prepareSignIn(runtime);
  logStrayErrors(runtime.log);
  const server = createGateServer(runtime, pages.watch(runtime, await loadConsole(reserved.url)));
  // Once the port serves, losing the database must not end the process.
  const link = await createFirstAdminLink(runtime);
  await reserved.handTo(server);
  // No new connection is taken while the runtime lets the running calls finish.
  lifetime.defer(() => server.close());
  await rememberSiteUrl(dataDir, environment, site.url);

  if (demo) {
    lifetime.defer(demo.startAgent(reserved.url));
    log.info(`\nOpen this one-time link to enter the demo:\n  ${demo.link}\n`);
  }
  if (link) log.info(`\nOpen this one-time link to create the first admin:\n  ${link}\n`);
  if (site.url !== reserved.url) log.info(`Listening on ${reserved.url}`);
  log.info(`Gatehouse is ready at ${site.url}`);
  // Otherwise the first result with a name in it would wait for them.
  setImmediate(loadNameLists);
}
