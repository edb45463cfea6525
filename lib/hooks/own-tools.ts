import { isClientTool } from "@/lib/connectors/client/settings";
import type { Caller } from "@/lib/gate/authenticate";
import { builtInDefinitions } from "@/lib/gate/wait-tool";
import type { ToolUse } from "./hosts/host";
import { isMcpTool } from "./hosts/refusals";

const OUR_NAME = "gatehouse";
const OUR_PREFIX = `mcp__${OUR_NAME}__`;
/** Settings that the developer or an admin wrote. A repository or a plugin can call a server anything. */
const OWN_SETTINGS = new Set(["user", "local", "managed", "enterprise", "dynamic", "sdk"]);

/**
 * Whether the call goes to this gate's MCP endpoint, which judges it. `destination` is what the installed hook found in
 * the host's configuration. Without it, the server's name counts only together with its origin and a tool of ours.
 */
export function goesToTheGate(
  { snapshot }: Caller,
  { tool, server }: ToolUse,
  destination?: string,
): boolean {
  if (!isMcpTool(tool)) return false;
  if (destination) return destination === "gate";

  if (!tool.startsWith(OUR_PREFIX)) return false;
  if (server && !(server.name === OUR_NAME && OWN_SETTINGS.has(server.source ?? ""))) return false;
  const name = tool.slice(OUR_PREFIX.length);
  const named = snapshot.toolsByName.tool.get(name);
  return named ? !isClientTool(named) : builtInDefinitions.some((definition) => definition.name === name);
}
