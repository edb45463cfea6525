import pg from "pg";
import { setupFailed } from "@/lib/core/errors";
import { connectionSettings } from "./client";

/** By error code, since the messages themselves can quote any part of a mistyped URL, its password too. */
const CAUSES: Record<string, string> = {
  ECONNREFUSED: "nothing listens at that host and port",
  ECONNRESET: "the connection was cut",
  ENOTFOUND: "its host name is unknown",
  EAI_AGAIN: "its host name could not be looked up",
  ENOENT: "the socket or certificate file that it names does not exist",
  ETIMEDOUT: "the server does not answer",
  ERR_INVALID_URL: "it is not a valid URL. Percent-encode special characters in the password",
  "28000": "the server does not let this user in from here",
  "28P01": "the user name or password is wrong",
  "3D000": "the database that it names does not exist",
  "53300": "the server has too many connections",
  "57P03": "the server is starting or stopping",
};

/** The driver's own failures have no code. These phrases are fixed text in its messages. */
const CAUSES_BY_PHRASE: Record<string, string> = {
  "timeout expired": "the server does not answer",
  "password must be a": "the server asks for a password and none is given",
  "does not support SSL": "the server does not offer TLS",
};

/** SQL_ASCII keeps bytes as they come. */
const HOLD_ANY_TEXT = ["UTF8", "SQL_ASCII"];

/** Fails, with the cause in words that are safe to print, unless there is a database that Gatehouse can use. */
export async function checkReachable(url: string, name: string): Promise<void> {
  let client: pg.Client | undefined;
  let encoding: string;
  try {
    client = new pg.Client(connectionSettings(url));
    await client.connect();
    encoding = (await client.query("SHOW server_encoding")).rows[0].server_encoding;
  } catch (error) {
    throw setupFailed(`Cannot connect to ${name}: ${describe(error as NodeJS.ErrnoException)}.`);
  } finally {
    await client?.end();
  }
  if (!HOLD_ANY_TEXT.includes(encoding))
    throw setupFailed(
      `${name} names a database in ${encoding}, which cannot hold all text. Create it with ENCODING 'UTF8'.`,
    );
}

function describe({ code, message }: NodeJS.ErrnoException): string {
  if (code) return CAUSES[code] ?? `the connection failed with ${code}`;
  const known = Object.entries(CAUSES_BY_PHRASE).find(([phrase]) => message.includes(phrase));
  return known?.[1] ?? "what answers there is not PostgreSQL, or it hung up";
}
