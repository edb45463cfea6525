// The gate's own runtime and server, without the console. It tells its parent what it has used.
import { reservePort } from "@/lib/cli/port";
import { loadConfig } from "@/lib/config/load";
import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";

const { CONFIG = "", DATABASE_URL: databaseUrl = "", GATEHOUSE_SECRET: secret = "" } = process.env;
const port = await reservePort("127.0.0.1", 0);
const site = { url: port.url, host: "127.0.0.1" };
const context = await startRuntime({ databaseUrl, secret, site, config: await loadConfig(CONFIG, {}) });

const server = createGateServer(context, async (_, response) => void response.writeHead(404).end());
await port.handTo(server);
process.send?.(port.url);
process.on("message", () => process.send?.(process.resourceUsage()));
process.on("disconnect", () => context.stop().then(() => process.exit()));
