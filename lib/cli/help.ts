import { DEFAULT_HOST, DEFAULT_PORT, defaultDataDir } from "./arguments";
import { SHORTEST_SECRET } from "./environment";

export function help(): string {
  return `Gatehouse: the door that every tool call of an AI agent passes through.

Usage
  gatehouse start [options]                        Run the gate and its console
  gatehouse connect URL                            Bridge a stdio MCP client to the gate at URL
  gatehouse reset-password EMAIL [--data-dir DIR]  Print a one-time link that sets a password
  gatehouse --help | --version

Options
  --config FILE    Apply a YAML or JSON file at start
  --data-dir DIR   Where the embedded database lives (${defaultDataDir()})
  --port N         The port to listen on, or 0 for any free one (${DEFAULT_PORT})
  --host H         The address to listen on (${DEFAULT_HOST})
  --demo           Open a separate workspace with an invented company and a scripted agent
  --fresh          With --demo: erase that workspace first

Environment
  DATABASE_URL           Use this PostgreSQL instead of the embedded one
  GATEHOUSE_SECRET       The master key, ${SHORTEST_SECRET} characters or more. Required with DATABASE_URL
  GATEHOUSE_ADMIN_TOKEN  A bearer token for the admin API
  GATEHOUSE_TOKEN        For connect: the agent's token
  GATEHOUSE_URL          The address at which people and agents reach Gatehouse`;
}
