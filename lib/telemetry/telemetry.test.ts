import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { MINUTE, SECOND } from "@/lib/core/clock";
import { jsonLog } from "@/lib/core/log";
import { ADMIN_TOKEN, startGate } from "@/test/gate";
import { startWebhookReceiver, WEBHOOK_SECRET } from "@/test/receivers";
import { readTelemetrySettings } from "./settings";
import { SiemExport } from "./siem";

const METRICS_TOKEN = "the-metrics-token-of-the-tests";
const TRACE_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
const PARENT_ID = "00f067aa0ba902b7";
const TELLTALE = "marmalade-sandwich";
const RECOVERED = "Records reach the SIEM again.";
const PAYLOADS = /marmalade|fernmail/;

async function startWith(variables) {
  const gate = await startGate({ telemetry: readTelemetrySettings(variables) });
  const received = [];
  const look = {
    definition: { name: "look", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
    run(_args, { params }) {
      received.push(params._meta.traceparent);
      return `${TELLTALE} for mara.voss@fernmail.net`;
    },
  };
  await gate.addScriptedSource("shop", [
    look,
    { ...look, definition: { name: "erase", inputSchema: { type: "object" } } },
  ]);
  await gate.addScriptedSource("web", [look], { zone: "external" });
  const { token } = await gate.addAgent("bot", ["*"]);
  return { gate, token, received };
}

describe("telemetry", () => {
  it("counts calls for the holder of the metrics token, in words of its own", async () => {
    const { gate, token } = await startWith({ GATEHOUSE_METRICS_TOKEN: METRICS_TOKEN });
    await gate.call(token, "shop__look", { note: TELLTALE });
    await gate.call(token, "shop__erase", {}, { waitSeconds: 0 });
    await gate.call(token, TELLTALE);

    const scrape = (bearer) =>
      fetch(`${gate.url}/api/metrics`, { headers: { authorization: `Bearer ${bearer}` } });
    expect([(await scrape(token)).status, (await scrape(ADMIN_TOKEN)).status]).toEqual([401, 401]);
    const text = await (await scrape(METRICS_TOKEN)).text();
    expect(text.split("\n")).toEqual(
      expect.arrayContaining([
        'gatehouse_decisions_total{entry="rest",verdict="allow"} 1',
        'gatehouse_decisions_total{entry="rest",verdict="hold"} 1',
        'gatehouse_outcomes_total{source="shop",status="done",code=""} 1',
        'gatehouse_outcomes_total{source="",status="denied",code="TOOL_NOT_GRANTED"} 1',
        'gatehouse_masked_values_total{type="email"} 1',
        'gatehouse_step_seconds_count{step="execute"} 1',
        'gatehouse_source_up{source="shop"} 1',
        "gatehouse_approvals_pending 1",
        "gatehouse_database_up 1",
      ]),
    );
    expect(text).not.toMatch(PAYLOADS);
  });

  it("continues the caller's trace, and hands it on to internal sources only", async () => {
    const exports = [];
    const collector = createServer(async (request, response) => {
      exports.push({ url: request.url, key: request.headers["x-key"], body: await buffer(request) });
      response.end();
    }).listen(0, "127.0.0.1");
    await once(collector, "listening");
    onTestFinished(() => void collector.close().closeAllConnections());
    const { gate, token, received } = await startWith({
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${collector.address().port}/`,
      OTEL_EXPORTER_OTLP_HEADERS: "x-key=open%20sesame",
    });

    const traceparent = `00-${TRACE_ID}-${PARENT_ID}-01`;
    const headers = { traceparent, tracestate: `a=${TELLTALE}` };
    await gate.call(token, "web__look", {}, { headers });
    const { id } = await gate.call(token, "shop__look", { note: TELLTALE }, { headers });
    const params = { name: "shop__look", _meta: { traceparent } };
    const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params };
    await gate.request("/api/mcp", { token, body, headers: { accept: "application/json" } });
    await gate.stop();

    const inTrace = expect.stringMatching(`^00-${TRACE_ID}-(?!${PARENT_ID})[0-9a-f]{16}-01$`);
    expect(received).toEqual([undefined, inTrace, inTrace]);
    expect(exports[0]).toMatchObject({ url: "/v1/traces", key: "open sesame" });
    const sent = Buffer.concat(exports.map((each) => each.body));
    // In protobuf a span starts with its trace, its own id and its parent's, each behind a tag and a length.
    expect(sent.toString("hex")).toContain(`0a10${TRACE_ID}1208${received[1].split("-")[2]}2208${PARENT_ID}`);
    expect(sent.toString("latin1")).toContain("execute_tool shop__look");
    expect(sent.toString("latin1")).toContain(id);
    expect(sent.toString("latin1")).not.toMatch(PAYLOADS);
  });

  it("gets every record of every replica to the SIEM, signed, through an outage", async () => {
    const receiver = await startWebhookReceiver([500], [503]);
    onTestFinished(receiver.stop);
    const variables = {
      GATEHOUSE_SIEM_URL: receiver.settings.url,
      GATEHOUSE_SIEM_SECRET: WEBHOOK_SECRET,
      GATEHOUSE_SIEM_AUTHORIZATION: "Splunk abc",
    };
    const { gate, token } = await startWith(variables);
    const { databaseUrl, clock } = gate;
    const replica = await startGate({ databaseUrl, clock, telemetry: readTelemetrySettings(variables) });
    await Promise.all(Array.from({ length: 130 }, () => gate.call(token, "web__look", {})));
    await replica.call(token, "shop__look", { note: TELLTALE });

    const keysOf = (records) => records.map(({ chain, seq, hash }) => `${chain} ${seq} ${hash}`).sort();
    const stored = keysOf(await gate.context.db.record.findMany());
    expect(stored.length).toBeGreaterThan(250);
    await vi.waitFor(
      async () => {
        await clock.advance(SECOND);
        const acknowledged = receiver.requests.slice(2).flatMap(({ event }) => event);
        expect(keysOf(acknowledged)).toEqual(stored);
      },
      { timeout: MINUTE / 2 },
    );
    for (const { body, headers } of receiver.requests) {
      new Webhook(WEBHOOK_SECRET).verify(body, headers);
      expect(headers.authorization).toBe("Splunk abc");
      expect(body).not.toMatch(PAYLOADS);
    }
  });

  it("does not take another replica's turn at the SIEM for the end of an outage", async () => {
    const receiver = await startWebhookReceiver([500]);
    onTestFinished(receiver.stop);
    const gate = await startGate();
    await gate.addAgent("bot", []);
    const siem = new SiemExport(gate.context, { url: receiver.settings.url, secret: WEBHOOK_SECRET });
    await siem.sendWhatIsNew();
    gate.clock.skip(2 * SECOND);

    await gate.context.db.$transaction(async (db) => {
      await db.$executeRaw`SELECT pg_advisory_xact_lock(hashtext('exported_chains'), hashtext(chain)) FROM records`;
      await siem.sendWhatIsNew();
    });
    expect(gate.logged.join()).toContain("HTTP 500");
    expect(gate.logged).not.toContain(RECOVERED);
    await siem.sendWhatIsNew();
    expect(gate.logged).toContain(RECOVERED);
  });

  it("logs JSON lines that leave out a library's message", () => {
    const written = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => written.mockRestore());
    jsonLog.error("A request", Object.assign(new TypeError(`Cannot read ${TELLTALE}`), { code: "E_READ" }));

    const [line] = written.mock.calls[0];
    const error = { name: "TypeError", code: "E_READ" };
    expect(JSON.parse(line)).toMatchObject({ level: "error", message: "A request failed", error });
    expect(line).not.toMatch(PAYLOADS);
  });

  it.each([
    [{ GATEHOUSE_SIEM_URL: "https://siem.example.com" }, "GATEHOUSE_SIEM_SECRET"],
    [{ OTEL_EXPORTER_OTLP_ENDPOINT: "collector:4318" }, "OTEL_EXPORTER_OTLP_ENDPOINT"],
    [{ GATEHOUSE_METRICS_TOKEN: "short" }, "at least 16"],
  ])("names what is wrong with %o", (variables, cause) => {
    expect(() => readTelemetrySettings(variables)).toThrow(cause);
  });
});
