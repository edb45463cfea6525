/** From the weakest to the strictest. */
const TLS_MODES = ["disable", "prefer", "require", "verify-ca", "verify-full"] as const;

export type TlsMode = (typeof TLS_MODES)[number];

/** Everything that a connection needs, so that a driver has no reason to consult the environment. */
export interface Address {
  /** A name, an IP address, or the path of a Unix socket. */
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
  tlsMode: TlsMode;
  /** The URL's query, under lower-case names without `-` and `_`. */
  options: Map<string, string>;
}

export interface UrlForm {
  schemes: string[];
  port: number;
  /** The query options that only this kind has. */
  options: string[];
}

const COMMON_OPTIONS = ["host", "port", "user", "password", "sslmode", "sslrootcert", "sslcert", "sslkey"];

/** What ORMs and hosting services add for their own clients. None bears on what is reached, or how safely. */
const CLIENT_TUNING =
  /^(connectionlimit|pool|(pool|connect|socket)?timeout|statementcachesize|pgbouncer|supa|reconnect|charset|encoding|parsetime)$/;

/** The spellings of MySQL, Prisma and Node's drivers. */
const TLS_SYNONYMS = new Map<string, TlsMode>([
  ["disabled", "disable"],
  ["false", "disable"],
  ["preferred", "prefer"],
  ["required", "require"],
  ["no-verify", "require"],
  ["verify-identity", "verify-full"],
  ["true", "verify-full"],
  ["strict", "verify-full"],
  ["accept-invalid-certs", "require"],
  ['{"rejectunauthorized":true}', "verify-full"],
  ['{"rejectunauthorized":false}', "require"],
]);

const plainName = (name: string) => name.toLowerCase().replace(/[-_]/g, "");

/** Throws an error that says what is wrong, and never quotes the URL. */
export function parseAddress(text: string, form: UrlForm): Address {
  // An ORM names its driver in the scheme, as in `postgresql+psycopg2://`.
  const driverless = text.trim().replace(/^(?:jdbc:)?(\w+)(?:\+\w+)?:/, "$1:");
  // A URL may leave its host to the query, which the standard parser does not allow after a user.
  const whole = driverless.replace(/^([^/]*\/\/[^/]*@)\//, "$1localhost/");
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (!url || url.hash || !form.schemes.includes(url.protocol.slice(0, -1))) {
    throw new Error(
      `must look like ${form.schemes[0]}://user:password@host:${form.port}/database, with any / ? # or % in the password percent-encoded`,
    );
  }

  const options = readOptions(url, form);
  const host = options.get("host") || decode(url.hostname).replace(/^\[(.*)\]$/, "$1");
  const port = Number(options.get("port") || url.port || form.port);
  const user = options.get("user") || decode(url.username);
  const password = options.get("password") || decode(url.password);
  const database = decode(url.pathname.slice(1));
  if (!host) throw new Error("must name a host");
  if (!user) throw new Error("must name a user");
  if (!Number.isInteger(port) || port < 1 || port > 65_535) throw new Error("must have a port up to 65535");
  if ([host, user, password, database, ...options.values()].some((part) => part.includes("\0"))) {
    throw new Error("must not contain a NUL character");
  }
  return { host, port, user, password, database, tlsMode: tlsModeOf(host, options), options };
}

export function isLocal(host: string): boolean {
  return /^(\/|(localhost|127(\.\d+){3}|::1)$)/i.test(host);
}

/** An unknown option is refused, since it may be a misspelt demand for TLS. */
function readOptions(url: URL, form: UrlForm): Map<string, string> {
  const known = [...COMMON_OPTIONS, ...form.options];
  const options = new Map([...url.searchParams].map(([name, value]) => [plainName(name), value]));
  const accepted = [...known.map(plainName), "ssl", "sslaccept"];
  if ([...options.keys()].some((name) => !accepted.includes(name) && !CLIENT_TUNING.test(name))) {
    throw new Error(`has an option other than ${known.join(", ")}`);
  }
  return options;
}

function tlsModeOf(host: string, options: Map<string, string>): TlsMode {
  const hasAuthority = options.has("sslrootcert");
  const modes = ["sslmode", "ssl", "sslaccept"].flatMap((name) => options.get(name) ?? []).map(tlsModeNamed);
  const mode = TLS_MODES.findLast((each) => modes.includes(each));
  if (mode === undefined) {
    if (hasAuthority) return "verify-full";
    return isLocal(host) && !options.has("sslcert") ? "disable" : "prefer";
  }
  return mode === "require" && hasAuthority ? "verify-ca" : mode;
}

function tlsModeNamed(name: string): TlsMode {
  const written = name.toLowerCase().replaceAll("_", "-");
  const mode = TLS_SYNONYMS.get(written) ?? TLS_MODES.find((each) => each === written);
  if (!mode) throw new Error(`must have an sslmode of ${TLS_MODES.join(", ")}`);
  return mode;
}

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw new Error("has a % that starts no escape: write it as %25");
  }
}
