import { DEFAULT_HOST, DEFAULT_PORT, DEMO_HISTORY_DAYS, defaultDataDir, SHORTEST_SECRET } from "./arguments";

export function help(): string {
  return `Gatehouse: the door that every tool call of an AI agent passes through.

Usage
  gatehouse start [options]                        Run the gate and its console
  gatehouse connect URL                            Bridge a stdio MCP client to the gate at URL
  gatehouse install claude-code [options]          Put Claude Code behind the gate, and in a strict sandbox
  gatehouse uninstall claude-code [options]        Undo that
  gatehouse doctor [options]                       Explain the holes in Claude Code's settings; exits 3 if any
  gatehouse reset-password EMAIL [--data-dir DIR]  Print a one-time link that sets a password
  gatehouse config validate FILE                   Check a configuration file, with no database
  gatehouse config diff FILE [--data-dir DIR]      Show what it would change; exits 3 if anything
  gatehouse config apply FILE [--data-dir DIR]     Apply it, with no restart
  gatehouse config export [--data-dir DIR]         Print the whole set-up, without its secrets
  gatehouse policy test --config FILE CASES...     Run YAML cases against its rules, with no database
  gatehouse policy replay --config FILE            Run its rules over recorded calls; exits 3 if any may change
  gatehouse audit checkpoint [--data-dir DIR]      Print a signed statement of every chain's head
  gatehouse audit export [--data-dir DIR]          Print the whole log, ending with a checkpoint
  gatehouse audit key [--data-dir DIR]             Print the key that checks them, and its fingerprint
  gatehouse audit verify FILE                      Check an export, with no database; exits 3 on a fault
  gatehouse backup FILE [--data-dir DIR]           Save an encrypted snapshot, while the gate runs or not
  gatehouse restore FILE [--data-dir DIR]          Load one into an empty database; --check only reads it
  gatehouse rotate-key [--data-dir DIR]            Replace the master key, while the gate is stopped
  gatehouse --help | --version

Options of start
  --config FILE    Apply a YAML or JSON file at start
  --data-dir DIR   Where the embedded database lives (${defaultDataDir()})
  --port N         The port to listen on, or 0 for any free one (${DEFAULT_PORT})
  --host H         The address to listen on (${DEFAULT_HOST})
  --demo           Open a separate workspace with an invented company and a scripted agent
  --fresh          With --demo: erase that workspace first
  --history DAYS   With --demo: how much history a new workspace gets (${DEMO_HISTORY_DAYS})

Options of install, uninstall and doctor
  --scope SCOPE      user (the default), project, local or managed. Without it, doctor reads all four
  --project DIR      The project's folder (the current one)
  --yes, --dry-run   Make the changes without asking, or only show them
  --url URL          install: the gate's address (GATEHOUSE_URL, or http://${DEFAULT_HOST}:${DEFAULT_PORT})
  --token-file FILE  install: read the token here, or from standard input with -, instead of asking
  --mode MODE        install: default, acceptEdits, auto, plan or dontAsk
  --allow LIST       install: what the sandbox lets work, of env, packages and git, or none (env,packages)
  --[no-]docker      install: let a few Docker commands out of the sandbox
  --managed-dir DIR  doctor: read managed settings here
  --json             doctor: print the findings as JSON

Options of config validate
  --without-secrets  Accept unset variables where secrets go, as policy test always does
  --partial          Only warn of names that the file leaves to the console. Also for policy test

Options of audit verify
  --checkpoint FILE  A checkpoint that was saved earlier, away from the database
  --key KEY          The public key or fingerprint that must have signed the export

Options of policy replay
  --last TIME                 How far back to go, such as 24h (7d)
  --since TIME, --until TIME  Or between two moments, such as 2030-01-31T09:00:00Z

Environment
  DATABASE_URL           Use this PostgreSQL instead of the embedded one
  GATEHOUSE_SECRET       The master key, ${SHORTEST_SECRET} characters or more. Required with DATABASE_URL
  GATEHOUSE_NEW_SECRET   For rotate-key: the new master key, unless the data directory keeps it
  GATEHOUSE_ADMIN_TOKEN  A bearer token for the admin API
  GATEHOUSE_LOG_FORMAT   text or json. For metrics, spans and a SIEM, see docs/monitoring.md
  GATEHOUSE_TOKEN        For connect and install: the agent's token
  GATEHOUSE_URL          The address at which people and agents reach Gatehouse
  GATEHOUSE_TRUSTED_PROXIES
                         Addresses or networks whose X-Forwarded-For is believed`;
}
