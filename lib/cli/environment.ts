import { type Network, parseNetwork } from "@/lib/auth/client-address";
import { setupFailed } from "@/lib/core/errors";
import { consoleLog, jsonLog, type Log } from "@/lib/core/log";
import { TELEMETRY_SECRETS } from "@/lib/telemetry/secrets";
import { SHORTEST_SECRET } from "./arguments";

export const MAKE_A_SECRET = "Make one with: openssl rand -base64 32";

type Variables = Record<string, string | undefined>;

export interface Environment {
  /** Absent when the embedded database is to be used. */
  external: { databaseUrl: string; secret: string } | undefined;
  secret: string | undefined;
  /** What `rotate-key` changes the master key to. */
  newSecret: string | undefined;
  adminToken: string | undefined;
  publicUrl: string | undefined;
  log: Log;
  trustedProxies: Network[] | undefined;
  /** Every variable as it was at start, for the configuration file. */
  variables: Variables;
}

/** Reads Gatehouse's settings and removes the secret ones, so that no library or child process finds them. */
export function takeEnvironment(env: Variables): Environment {
  const variables = { ...env };
  const take = (name: string) => {
    delete env[name];
    return variables[name]?.trim() || undefined;
  };
  const databaseUrl = take("DATABASE_URL");
  const secret = take("GATEHOUSE_SECRET");
  const newSecret = take("GATEHOUSE_NEW_SECRET");
  const adminToken = take("GATEHOUSE_ADMIN_TOKEN");
  for (const name of TELEMETRY_SECRETS) take(name);
  const publicUrl = env.GATEHOUSE_URL?.trim();

  for (const [name, key] of Object.entries({ GATEHOUSE_SECRET: secret, GATEHOUSE_NEW_SECRET: newSecret })) {
    if (key && key.length < SHORTEST_SECRET)
      throw setupFailed(`${name} must have at least ${SHORTEST_SECRET} characters. ${MAKE_A_SECRET}`);
  }
  return {
    external: databaseUrl ? externalDatabase(databaseUrl, secret) : undefined,
    secret,
    newSecret,
    adminToken,
    publicUrl: publicUrl ? parseOrigin(publicUrl, "GATEHOUSE_URL") : undefined,
    log: chooseLog(take("GATEHOUSE_LOG_FORMAT")),
    trustedProxies: env.GATEHOUSE_TRUSTED_PROXIES?.match(/[^\s,]+/g)?.map(parseProxy),
    variables,
  };
}

function chooseLog(format = "text"): Log {
  if (/^(text|json)$/i.test(format)) return format.toLowerCase() === "json" ? jsonLog : consoleLog;
  throw setupFailed("GATEHOUSE_LOG_FORMAT must be text or json.");
}

function externalDatabase(databaseUrl: string, secret: string | undefined) {
  if (!/^postgres(ql)?:\/\//i.test(databaseUrl)) {
    throw setupFailed("DATABASE_URL must start with postgresql://. Unset it to use the embedded database.");
  }
  if (!secret) {
    throw setupFailed(`DATABASE_URL is set, so GATEHOUSE_SECRET must hold the master key. ${MAKE_A_SECRET}`);
  }
  return { databaseUrl, secret };
}

/** `name` is the variable or option that gave it. */
export function parseOrigin(text: string, name: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw setupFailed(
    `${name} must be an http or https address with no path, such as https://gate.example.com`,
  );
}

function parseProxy(text: string): Network {
  const network = parseNetwork(text);
  if (network) return network;
  throw setupFailed(
    "GATEHOUSE_TRUSTED_PROXIES must list addresses or networks, such as 127.0.0.1,10.0.0.0/8",
  );
}
