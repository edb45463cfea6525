import { setupFailed } from "@/lib/core/errors";
import { misuse } from "../arguments";

export interface GateAddress {
  url: URL;
  token: string;
}

/** The token comes from the environment, since a command line is visible to every user of the machine. */
export function readGateAddress(operands: string[], variables: NodeJS.ProcessEnv): GateAddress {
  const [address = ""] = operands;
  const url = operands.length === 1 && URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw misuse("connect takes one URL, such as http://127.0.0.1:3000, and the token in GATEHOUSE_TOKEN.");
  }
  url.pathname = url.pathname.replace(/\/+$/, "") || "/api/mcp";

  const token = variables.GATEHOUSE_TOKEN?.trim();
  if (!token)
    throw setupFailed("Set GATEHOUSE_TOKEN to the agent's token, in the client's env for this server.");
  return { url, token: cleanToken(token, "GATEHOUSE_TOKEN") };
}

/** Takes a token as people paste it. `origin` says where it was found. */
export function cleanToken(pasted: string, origin: string): string {
  const token = pasted.trim().replace(/^Bearer +/i, "");
  if (/^[\x21-\x7e]+$/.test(token)) return token;
  throw setupFailed(`${origin} holds a space or a character that no token has.`);
}
