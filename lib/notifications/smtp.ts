import { once } from "node:events";
import { connect } from "node:net";
import { domainToASCII } from "node:url";
import type { NodemailerError, SendMailOptions } from "nodemailer11";
import { isLoopback } from "@/lib/core/loopback";
import { connectionFailure, DeliveryFailure } from "./attempt";
import type { EmailSettings } from "./settings";

const SUBMISSION_PORT = 587;
const IMPLICIT_TLS_PORT = 465;
const RECEIVER = "The mail server";

/** TLS is required unless the settings say otherwise, or the mail never leaves the machine. */
export function connectionOf({ host, port, tls }: Pick<EmailSettings, "host" | "port" | "tls">) {
  const usual = port === IMPLICIT_TLS_PORT ? "implicit" : isLoopback(host) ? "none" : "starttls";
  return {
    host,
    port: port ?? (tls === "implicit" ? IMPLICIT_TLS_PORT : SUBMISSION_PORT),
    tls: tls ?? usual,
  };
}

/** Returns the SMTP code for each address that the server refused. Any other trouble is a `DeliveryFailure`. */
export async function submitMail(
  settings: EmailSettings,
  mail: SendMailOptions,
  addresses: string[],
  signal: AbortSignal,
): Promise<Map<string, number>> {
  const { createTransport } = await import("nodemailer11");
  const { host, port, tls } = connectionOf(settings);
  // Nodemailer cannot be aborted, but a socket can.
  const socket = connect({ host, port, signal }).on("error", () => {});
  await once(socket, "connect").catch((error) => {
    throw connectionFailure(RECEIVER, error, signal);
  });

  const transport = createTransport({
    host,
    port,
    connection: socket,
    secure: tls === "implicit",
    requireTLS: tls === "starttls",
    ignoreTLS: tls === "none",
    auth: settings.user ? { user: settings.user, pass: settings.password } : undefined,
    disableFileAccess: true,
    disableUrlAccess: true,
  });
  try {
    const to = addresses.map((address) => ({ name: "", address }));
    const { rejectedErrors = [] } = await transport.sendMail({ ...mail, to });
    return refusalsOf(addresses, rejectedErrors);
  } catch (error) {
    const { rejectedErrors } = error as NodemailerError;
    if (rejectedErrors?.length) return refusalsOf(addresses, rejectedErrors);
    throw signal.aborted
      ? connectionFailure(RECEIVER, error, signal)
      : explain(error as NodemailerError, tls);
  } finally {
    socket.destroy();
  }
}

function refusalsOf(addresses: string[], errors: NodemailerError[]): Map<string, number> {
  // Nodemailer may have written a domain in Punycode.
  const inAscii = (address = "") => address.replace(/[^@]*$/, (domain) => domainToASCII(domain));
  const codes = new Map(
    errors.map(({ recipient, responseCode = 550 }) => [inAscii(recipient), responseCode]),
  );
  return new Map(
    addresses.flatMap((address) => {
      const code = codes.get(inAscii(address));
      return code ? [[address, code]] : [];
    }),
  );
}

function explain({ code, responseCode }: NodemailerError, tls: string): DeliveryFailure {
  const reply = responseCode ? ` (SMTP ${responseCode})` : "";
  const final = responseCode !== undefined && responseCode >= 500;
  if (code === "EAUTH")
    return new DeliveryFailure(`${RECEIVER} refused the user name or password${reply}.`, { final });
  if (code === "ETLS" || (code === "ESOCKET" && tls !== "none")) {
    return new DeliveryFailure(
      `No TLS connection could be made to the mail server${reply}. Check its port and its certificate.`,
    );
  }
  return new DeliveryFailure(
    responseCode ? `${RECEIVER} refused the message${reply}.` : `${RECEIVER} broke off.`,
    { final },
  );
}
