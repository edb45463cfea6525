export interface SnippetInput {
  /** Gatehouse's origin. */
  url: string;
  token: string;
  /** A read that the agent was granted. */
  tool: string;
}

export interface Snippet {
  /** A noun: what the text is, or where it goes. */
  label: string;
  text: string;
}

/** With this name, `mcp__gatehouse__` and the longest tool name make the 64 characters that model APIs allow. */
const SERVER = "gatehouse";
const MCP_PATH = "/api/mcp";

/** A JSON string is also a valid one in TOML, Python and Java. */
const quote = JSON.stringify;
const shellQuote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
const json = (value: object) => JSON.stringify(value, null, 2);
const bearer = (token: string) => `Bearer ${token}`;

function remoteServer({ url, token }: SnippetInput) {
  return { url: url + MCP_PATH, headers: { Authorization: bearer(token) } };
}

export function claudeCode({ url, token }: SnippetInput): Snippet[] {
  const text = `claude mcp add --transport http --scope user ${SERVER} ${shellQuote(url + MCP_PATH)} \\
  --header ${shellQuote(`Authorization: ${bearer(token)}`)}`;
  return [{ label: "command", text }];
}

export function cursor(input: SnippetInput): Snippet[] {
  return [{ label: "~/.cursor/mcp.json", text: json({ mcpServers: { [SERVER]: remoteServer(input) } }) }];
}

export function vsCode(input: SnippetInput): Snippet[] {
  return [
    { label: "mcp.json", text: json({ servers: { [SERVER]: { type: "http", ...remoteServer(input) } } }) },
  ];
}

export function codex({ url, token }: SnippetInput): Snippet[] {
  const text = `[mcp_servers.${SERVER}]
url = ${quote(url + MCP_PATH)}
http_headers = { Authorization = ${quote(bearer(token))} }
tool_timeout_sec = 300`;
  return [{ label: "~/.codex/config.toml", text }];
}

export function python({ url, token, tool }: SnippetInput): Snippet[] {
  const text = `import asyncio

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

URL = ${quote(url + MCP_PATH)}
HEADERS = {"Authorization": ${quote(bearer(token))}}


async def main():
    async with httpx2.AsyncClient(headers=HEADERS, timeout=300) as http:
        async with Client(streamable_http_client(URL, http_client=http)) as client:
            print([tool.name for tool in (await client.list_tools()).tools])
            print(await client.call_tool(${quote(tool)}, {}))


asyncio.run(main())`;
  return [{ label: "agent.py", text }];
}

export function springAi({ url, token }: SnippetInput): Snippet[] {
  const settings = `spring.ai.mcp.client:
  request-timeout: 60s
  streamable-http.connections.${SERVER}:
    url: ${quote(url)}
    endpoint: ${MCP_PATH}
${SERVER}.token: ${quote(token)}`;

  const bean = `import io.modelcontextprotocol.client.transport.customizer.McpSyncHttpClientRequestCustomizer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
class GatehouseConfig {
  @Bean
  McpSyncHttpClientRequestCustomizer gatehouseToken(@Value("\${${SERVER}.token}") String token) {
    return (request, method, uri, body, context) -> {
      // This bean sees every MCP connection, and only Gatehouse may get the token.
      if (uri.toString().startsWith(${quote(url + MCP_PATH)})) {
        request.setHeader("Authorization", "Bearer " + token);
      }
    };
  }
}`;
  return [
    { label: "application.yaml", text: settings },
    { label: "GatehouseConfig.java", text: bean },
  ];
}

export function stdio({ url, token }: SnippetInput): Snippet[] {
  const server = { command: "gatehouse", args: ["connect", url + MCP_PATH], env: { GATEHOUSE_TOKEN: token } };
  return [{ label: "server entry", text: json({ mcpServers: { [SERVER]: server } }) }];
}

export function curl({ url, token, tool }: SnippetInput): Snippet[] {
  const text = `curl ${shellQuote(`${url}/api/v1/calls`)} \\
  --header ${shellQuote(`Authorization: ${bearer(token)}`)} \\
  --header 'Content-Type: application/json' \\
  --data ${shellQuote(JSON.stringify({ tool, arguments: {} }))}`;
  return [{ label: "command", text }];
}
