import { readFile } from "node:fs/promises";
import { SourceError } from "../connector";
import { systemCodeOf } from "../faults";
import { type Address, isLocal } from "./address";

export interface TlsOptions {
  rejectUnauthorized: boolean;
  verifyIdentity: boolean;
  ca?: string;
  cert?: string;
  key?: string;
}

/** Tries TLS as the URL asks. `open` resolves with nothing if the server offers none. */
export async function openWithTls<Opened>(
  address: Address,
  open: (tls: TlsOptions | undefined) => Promise<Opened | undefined>,
): Promise<Opened> {
  const { tlsMode, host } = address;
  let opened = await open(
    tlsMode === "disable" || host.startsWith("/") ? undefined : await tlsOptions(address),
  );
  if (tlsMode === "prefer") opened ??= await open(undefined);
  if (opened) return opened;
  throw new SourceError(
    "SOURCE_UNAVAILABLE",
    "The database does not offer TLS, which the URL's sslmode requires.",
  );
}

export function tlsWarnings({ host, tlsMode }: Address): string[] {
  if (isLocal(host) || tlsMode.startsWith("verify")) return [];
  return [
    "The server's identity is not checked, so the link can be intercepted. Add sslmode=verify-full to the URL.",
  ];
}

async function tlsOptions({ tlsMode, options }: Address): Promise<TlsOptions> {
  const read = async (option: string) => {
    const path = options.get(option);
    if (!path || path === "system") return undefined;
    return readFile(path, "utf8").catch((error) => {
      const message = `The file that the URL's ${option} names cannot be read (${systemCodeOf(error)}).`;
      throw new SourceError("SOURCE_UNAVAILABLE", message);
    });
  };
  return {
    rejectUnauthorized: tlsMode.startsWith("verify"),
    verifyIdentity: tlsMode === "verify-full",
    ca: await read("sslrootcert"),
    cert: await read("sslcert"),
    key: await read("sslkey"),
  };
}
