import { connect, type Socket } from "node:net";
import mysql from "mysql2";
import { SourceError } from "../connector";
import { type Address, isLocal } from "../sql/address";
import { handshakeError, type SignInFailure, signInError } from "../sql/faults";
import { openWithTls, type TlsOptions } from "../sql/tls";

const SIGN_IN_FAILURES = new Map<number, SignInFailure>([
  [1045, "password"],
  [1698, "password"],
  [1130, "access"],
  [3159, "access"],
  [1044, "database"],
  [1049, "database"],
  [1040, "full"],
  [1203, "full"],
  [1226, "full"],
]);

const KEEP_ALIVE_MS = 15_000;
const KILL_WITHIN_MS = 3000;
/** Enough for any packet of the handshake. Text from another protocol reads as a far greater length. */
const LEAST_PACKET_BYTES = 64 * 1024;

export class Client {
  readonly driver: mysql.Connection;
  readonly ended: Promise<void>;
  readonly #address: Address;
  readonly #socket: Socket;

  constructor(address: Address, tls: TlsOptions | undefined) {
    const { host, port, user, password, database, tlsMode } = address;
    this.#address = address;
    this.#socket = host.startsWith("/") ? connect(host) : connect(port, host);
    this.#socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
    this.driver = mysql.createConnection({
      // Without `_host`, the certificate of a server named by its IP address is checked against "localhost".
      stream: Object.assign(this.#socket, { _host: host }),
      host,
      port,
      user,
      password,
      database,
      ssl: tls,
      allowPublicKeyRetrieval: isLocal(host) || tlsMode === "disable",
      // A server may never ask for a file from this machine.
      flags: ["-LOCAL_FILES", "-IGNORE_SPACE"],
      multipleStatements: false,
      connectTimeout: 0,
      maxAllowedPacket: LEAST_PACKET_BYTES,
      // The driver would otherwise compile and keep a parser for every shape of result.
      disableEval: true,
      rowsAsArray: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
    });
    this.ended = new Promise((resolve) => {
      this.driver.on("error", () => resolve());
      this.#socket.on("close", () => resolve());
    });
  }

  /** A longer row ends the connection before it has been gathered. */
  limitPackets(maxBytes: number): void {
    const { packetParser } = this.driver as unknown as { packetParser: { maxAllowedPacket: number } };
    packetParser.maxAllowedPacket = maxBytes + LEAST_PACKET_BYTES;
  }

  drop(): void {
    this.#socket.destroy();
  }

  /** Runs one of Gatehouse's own statements. */
  command<Result>(sql: string): Promise<Result> {
    return new Promise((resolve, reject) =>
      this.driver.query(sql, (error, result) => (error ? reject(error) : resolve(result as Result))),
    );
  }

  /** The protocol has no cancellation, so this takes a second connection. Never rejects. */
  async kill(target: "QUERY" | "CONNECTION"): Promise<void> {
    const other = await openClient(this.#address, AbortSignal.timeout(KILL_WITHIN_MS)).catch(() => undefined);
    await other?.command(`KILL ${target} ${this.driver.threadId}`).catch(() => {});
    other?.driver.end();
    other?.drop();
  }
}

export function openClient(address: Address, signal: AbortSignal): Promise<Client> {
  return openWithTls(address, async (tls) => {
    signal.throwIfAborted();
    const client = new Client(address, tls);
    signal.addEventListener("abort", () => client.drop());
    const error = await new Promise<mysql.QueryError | null>((resolve) => client.driver.connect(resolve));
    if (!error) return client;

    client.drop();
    if (error.code === "HANDSHAKE_NO_SSL_SUPPORT") return undefined;
    throw explain(error);
  });
}

function explain(error: mysql.QueryError): SourceError {
  if (error.code === "HANDSHAKE_SSL_ERROR" && /certificate/i.test(error.message)) {
    return new SourceError("SOURCE_UNAVAILABLE", "The source's TLS certificate is not trusted.");
  }
  if (isOversized(error)) return handshakeError(undefined, "MySQL");
  if (!isServerError(error)) return handshakeError(error, "MySQL");
  return signInError(SIGN_IN_FAILURES.get(error.errno) ?? "other", `error ${error.errno}`);
}

export function isServerError(error: unknown): error is Error & { errno: number; sqlState: string } {
  return error instanceof Error && "sqlMessage" in error;
}

export function isOversized(error: unknown): boolean {
  return !isServerError(error) && (error as mysql.QueryError).code === "ER_NET_PACKET_TOO_LARGE";
}
