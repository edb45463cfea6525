import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { checkServerIdentity } from "node:tls";
import pg from "pg";
import type { Address } from "../sql/address";
import { handshakeError, type SignInFailure, signInError } from "../sql/faults";
import { openWithTls, type TlsOptions } from "../sql/tls";

const SIGN_IN_FAILURES = new Map<string, SignInFailure>([
  ["28P01", "password"],
  ["28000", "access"],
  ["3D000", "database"],
  ["42501", "database"],
  ["53300", "full"],
]);

const CANCEL_REQUEST = 80_877_102;
const CANCEL_WITHIN_MS = 2000;
const KEEP_ALIVE_MS = 15_000;
/** Enough for any message of the handshake, and for two reads from the socket. */
const LEAST_MESSAGE_BYTES = 256 * 1024;

/** The parts of the driver that its published types leave out. */
interface Internals {
  processID: number;
  secretKey: number;
  getStartupConf(): Record<string, string>;
  connection: pg.Connection & { attachListeners(stream: Pick<Duplex, "on">): void };
}

/** The driver, told everything that it would otherwise take from `PG*` variables and `~/.pgpass`. */
export class Client {
  readonly driver: pg.Client;
  readonly ended: Promise<void>;
  /** A longer message ends the connection before it has been gathered. */
  maxMessageBytes = 0;
  overflowed = false;
  readonly #address: Address;
  readonly #internals: Internals;

  constructor(address: Address, tls: TlsOptions | undefined) {
    const { host, port, user, password, database, options } = address;
    this.#address = address;
    this.driver = new pg.Client({
      host,
      port,
      user,
      password: () => password,
      ssl: tls
        ? { ...tls, checkServerIdentity: tls.verifyIdentity ? checkServerIdentity : () => undefined }
        : false,
      sslnegotiation: "postgres",
      enableChannelBinding: options.get("channelbinding") !== "disable",
      keepAlive: true,
      keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    });
    this.#internals = this.driver as unknown as Internals;
    // Prisma's URLs name `public`, which is on the path anyway, and a pooler may refuse the setting.
    const schema = options.get("schema") || "public";
    this.#internals.getStartupConf = () => ({
      user,
      database: database || user,
      application_name: options.get("applicationname") || "gatehouse",
      ...(schema !== "public" && { search_path: pg.escapeIdentifier(schema) }),
      ...(options.get("options") && { options: options.get("options") }),
    });
    this.#superviseParser();
    this.ended = new Promise((resolve) => this.driver.on("error", () => resolve()).on("end", resolve));
  }

  drop(): void {
    this.#internals.connection.stream.destroy();
  }

  /** Needs no sign-in and no free connection slot. Never rejects. */
  cancelStatement(): Promise<void> {
    const { host, port } = this.#address;
    const { processID, secretKey } = this.#internals;
    const request = Buffer.alloc(16);
    for (const [index, field] of [request.length, CANCEL_REQUEST, processID, secretKey].entries()) {
      request.writeInt32BE(field, index * 4);
    }
    return new Promise((resolve) => {
      const socket = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
      socket.setTimeout(CANCEL_WITHIN_MS, () => socket.destroy());
      socket.on("error", () => {}).on("close", () => resolve());
      socket.on("data", () => socket.destroy()).write(request);
    });
  }

  /** Left alone, the parser gathers a message of any length, and throws at nonsense where nobody can catch it. */
  #superviseParser(): void {
    const { connection } = this.#internals;
    const attach = connection.attachListeners.bind(connection);
    let unparsedBytes = 0;
    connection.on("message", () => {
      unparsedBytes = 0;
    });

    const supervised = (parse: (chunk: Buffer) => void) => (chunk: Buffer) => {
      unparsedBytes += chunk.length;
      this.overflowed ||= unparsedBytes > this.maxMessageBytes + LEAST_MESSAGE_BYTES;
      try {
        if (this.overflowed) this.drop();
        else parse(chunk);
      } catch {
        this.drop();
      }
    };
    connection.attachListeners = (stream) =>
      attach({
        on: (event: string, listener: () => void) =>
          stream.on(event, event === "data" ? supervised(listener) : listener),
      } as Pick<Duplex, "on">);
  }
}

export function openClient(address: Address, signal: AbortSignal): Promise<Client> {
  return openWithTls(address, async (tls) => {
    signal.throwIfAborted();
    const client = new Client(address, tls);
    signal.addEventListener("abort", () => client.drop());
    try {
      await client.driver.connect();
      return client;
    } catch (error) {
      client.drop();
      const { message } = error as Error;
      if (message === "The server does not support SSL connections") return undefined;
      if (message.startsWith("SASL")) throw signInError("password", "SASL");
      if (!isServerError(error)) throw handshakeError(error, "PostgreSQL");
      throw signInError(SIGN_IN_FAILURES.get(error.code) ?? "other", `SQLSTATE ${error.code}`);
    }
  });
}

export function isServerError(error: unknown): error is pg.DatabaseError & { code: string } {
  return error instanceof pg.DatabaseError && error.code !== undefined;
}
