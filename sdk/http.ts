import { request as plainRequest } from "node:http";
import { request as secureRequest } from "node:https";

export interface Exchange {
  method: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** How long the other end may be silent. */
  idleSeconds: number;
  signal: AbortSignal | undefined;
}

/** One request on Node's kept-alive connections. It follows no redirect, so the token goes nowhere else. */
export function exchange(
  url: URL,
  { method, headers, body, idleSeconds, signal }: Exchange,
): Promise<{ status: number; text: string }> {
  const send = url.protocol === "https:" ? secureRequest : plainRequest;
  return new Promise((resolve, reject) => {
    const request = send(url, { method, headers, signal, timeout: idleSeconds * 1000 }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("error", reject);
      response.on("end", () =>
        resolve({ status: response.statusCode ?? 0, text: Buffer.concat(chunks).toString() }),
      );
    });
    request.on("timeout", () => request.destroy(new Error(`no answer within ${idleSeconds} s`)));
    request.on("error", reject);
    request.end(body);
  });
}
