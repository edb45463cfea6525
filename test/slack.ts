import { createHmac } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const TOKEN = "xoxb-the-bot-token-of-the-tests";
const SIGNING_SECRET = "the-signing-secret-of-the-tests";
const CHANNEL = "C0APPROVALS";
const TEAM = "T0OURS";

export const buttonsOf = (message) => message.blocks.find(({ type }) => type === "actions").elements;

/** Slack's Web API as it is documented, for one app in one channel, and the clicks that Slack would send. */
export async function startSlack() {
  const messages = [];
  const whispers = [];
  const calls = [];
  const members = new Map();
  /** By method, what its next calls get: `{ error }`, `{ retryAfter }`, or `{ until }` to wait for a promise. */
  const script = { "chat.postMessage": [], "chat.update": [], "users.info": [] };

  const methods = {
    "auth.test": () => ({ team_id: TEAM }),
    "users.info": ({ user }) =>
      members.has(user) ? { user: members.get(user) } : { error: "user_not_found" },
    "chat.postEphemeral": (fields) => void whispers.push(fields),
    "chat.postMessage"(fields) {
      if (![CHANNEL, "#approvals"].includes(fields.channel)) return { error: "channel_not_found" };
      const ts = `1700000000.${String(messages.length).padStart(6, "0")}`;
      messages.push({ ...fields, ts });
      return { channel: CHANNEL, ts };
    },
    "chat.update"(fields) {
      const message = fields.channel === CHANNEL && messages.find(({ ts }) => ts === fields.ts);
      return message ? void Object.assign(message, fields) : { error: "message_not_found" };
    },
  };

  const server = createServer(async (request, response) => {
    const method = request.url.replace("/api/", "");
    const fields = Object.fromEntries(new URLSearchParams(await text(request)));
    if (fields.blocks) fields.blocks = JSON.parse(fields.blocks);
    calls.push(method);

    const { retryAfter, until, error } = script[method]?.shift() ?? {};
    await until;
    if (retryAfter) return response.writeHead(429, { "retry-after": retryAfter }).end();
    const refusal =
      error ??
      ((request.headers.authorization !== `Bearer ${TOKEN}` && "invalid_auth") ||
        (fields.blocks && !withinLimits(fields.blocks) && "invalid_blocks"));
    const answer = refusal ? { error: refusal } : methods[method](fields);
    response.end(JSON.stringify({ ok: !answer?.error, ...answer }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const apiUrl = `http://127.0.0.1:${server.address().port}/api`;
  return {
    messages,
    whispers,
    calls,
    script,
    settings: { kind: "slack", channel: "#approvals", token: TOKEN, signingSecret: SIGNING_SECRET, apiUrl },
    stop: () => void server.close().closeAllConnections(),

    /** Returns the member's id. */
    addMember(email, fields = {}) {
      const id = `U0MEMBER${members.size}`;
      members.set(id, { id, team_id: TEAM, is_email_confirmed: true, profile: { email }, ...fields });
      return id;
    },
  };
}

/** The request that Slack sends when the member presses this button of the message. */
export function clickOn(message, button, memberId, { at = Date.now(), secret = SIGNING_SECRET } = {}) {
  const action =
    typeof button === "string" ? buttonsOf(message).find(({ text }) => text.text === button) : button;
  const payload = {
    type: "block_actions",
    user: { id: memberId, name: "Zoë & co" },
    team: { id: TEAM },
    container: { type: "message", channel_id: CHANNEL, message_ts: message.ts },
    actions: [action],
  };
  const body = new URLSearchParams({ payload: JSON.stringify(payload) });
  const timestamp = String(Math.floor(at / 1000));
  const signature = createHmac("sha256", secret).update(`v0:${timestamp}:${body}`).digest("hex");
  return {
    method: "POST",
    body,
    headers: { "x-slack-request-timestamp": timestamp, "x-slack-signature": `v0=${signature}` },
  };
}

function withinLimits(blocks) {
  const fits = ({ text }, longest) => text.length > 0 && text.length <= longest;
  return blocks.every(
    ({ type, text, fields = [] }) =>
      (!text || fits(text, type === "header" ? 150 : 3000)) &&
      fields.length <= 10 &&
      fields.every((field) => fits(field, 2000)),
  );
}
