import { createGateServer } from "@/lib/runtime/serve";
import { startRuntime } from "@/lib/runtime/start";

const site = { url: "http://127.0.0.1", host: "127.0.0.1" };
const context = await startRuntime({ ...JSON.parse(process.argv[2]), site });
const server = createGateServer(context, (_request, response) => response.writeHead(404).end());
server.listen(0, site.host, () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
