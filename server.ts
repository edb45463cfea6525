import type { RequestListener } from "node:http";
import { createRequire } from "node:module";
import { runCommandLine } from "@/lib/cli/main";
import { packageRoot } from "@/lib/core/package-root";

async function loadConsole(localUrl: string): Promise<RequestListener> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";

  const { default: next } = await import("next");
  const { hostname, port } = new URL(localUrl);
  const dev = process.env.NODE_ENV === "development";
  if (!dev) await readNextConfig();
  const app = next({ dev, dir: packageRoot(), hostname, port: Number(port || 80) });
  await app.prepare();
  return app.getRequestHandler();
}

/** Next announces its configuration unless that is already cached, and its plain line would spoil a JSON log. */
async function readNextConfig(): Promise<void> {
  const config: typeof import("next/dist/server/config") = createRequire(import.meta.url)(
    "next/dist/server/config",
  );
  await config.default("phase-production-server", packageRoot(), { silent: true });
}

// Next leaves timers and workers behind, so the process is ended explicitly.
process.exit(await runCommandLine(process.argv.slice(2), loadConsole));
