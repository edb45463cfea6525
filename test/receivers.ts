import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

export const WEBHOOK_SECRET = `whsec_${Buffer.from("the webhook secret of the tests!").toString("base64")}`;

/** Keeps what is posted to it. Each request takes the next of `script`: `[status, headers]`, or "hang". After that, 204. */
export async function startWebhookReceiver(...script) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    requests.push({ path: request.url, headers: request.headers, body, event: JSON.parse(body) });
    const step = script.shift() ?? [204];
    if (step !== "hang") response.writeHead(...step).end("words of the receiver");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const url = `http://127.0.0.1:${server.address().port}/hooks/a-private-path`;
  return {
    requests,
    script,
    settings: { kind: "webhook", url, secret: WEBHOOK_SECRET },
    stop: () => void server.close().closeAllConnections(),
  };
}

/** An SMTP server that refuses each address in `refused` with its code. `options` are those of `smtp-server`. */
export async function startMailServer(options = {}) {
  const mails = [];
  const refused = new Map();
  const server = new SMTPServer({
    authOptional: true,
    logger: false,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo({ address }, _session, done) {
      const responseCode = refused.get(address);
      done(responseCode && Object.assign(new Error("words of the server"), { responseCode }));
    },
    async onData(stream, { envelope, user }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address).sort();
      mails.push({ ...(await simpleParser(stream)), recipients, user });
      done();
    },
    ...options,
  }).on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = server.server.address();
  return {
    mails,
    refused,
    settings: { kind: "email", host: "127.0.0.1", port, from: "gatehouse@example.com" },
    stop: () => server.close(),
  };
}
