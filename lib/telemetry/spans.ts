import {
  type Attributes,
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { parseKeyPairsIntoRecord, W3CTraceContextPropagator } from "@opentelemetry/core";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import {
  BatchSpanProcessor,
  ParentBasedSampler,
  TraceIdRatioBasedSampler,
  TracerProvider,
} from "@opentelemetry/sdk-trace";
import { packageVersion } from "@/lib/core/package-root";
import type { CallEntry, Entry } from "@/lib/records/entry";
import type { SpanSettings } from "./settings";

const QUEUED_SPANS = 16_384;
const FAILURES: unknown[] = ["failed", "unknown"];

/**
 * One span for each call, which continues its caller's trace. All that it says is taken from the call's records,
 * which hold no payload. The provider is not registered globally, so no other library adds spans of its own.
 */
export class Spans {
  readonly #provider: TracerProvider;
  readonly #tracer: Tracer;
  readonly #propagator = new W3CTraceContextPropagator();
  readonly #open = new Map<string, Span>();

  constructor({ url, headers, sampleRatio }: SpanSettings, processId: string) {
    const exporter = new OTLPTraceExporter({ url, headers: parseKeyPairsIntoRecord(headers) });
    const resource = resourceFromAttributes({
      "service.name": "gatehouse",
      "service.version": packageVersion(),
      "service.instance.id": processId,
    });
    this.#provider = new TracerProvider({
      resource: resource.merge(detectResources({ detectors: [envDetector] })),
      sampler: new ParentBasedSampler({ root: new TraceIdRatioBasedSampler(sampleRatio) }),
      spanProcessors: [new BatchSpanProcessor({ exporter, maxQueueSize: QUEUED_SPANS })],
    });
    this.#tracer = this.#provider.getTracer("gatehouse");
  }

  /** `tracestate` and `baggage` are the caller's free text, so only `traceparent` is taken over. */
  begin(callId: string, caller: { agent: { name: string }; traceparent?: string }, operation: string): void {
    const { agent, traceparent } = caller;
    const parent = this.#propagator.extract(ROOT_CONTEXT, { traceparent }, defaultTextMapGetter);
    const attributes = { "gen_ai.operation.name": operation, "gen_ai.agent.name": agent.name };
    this.#open.set(callId, this.#tracer.startSpan(operation, { kind: SpanKind.SERVER, attributes }, parent));
  }

  /** `outcome` is what the caller was told. Its `id` is an earlier call's if this one joined or reported on that. */
  end(callId: string, outcome: { id?: string; status: string; code?: string }): void {
    const span = this.#open.get(callId);
    this.#open.delete(callId);
    const { id = callId, status, code } = outcome;
    span?.setAttributes({ "gatehouse.trace.id": id, "gatehouse.status": status, "gatehouse.code": code });
    if (FAILURES.includes(status))
      span?.setStatus({ code: SpanStatusCode.ERROR }).setAttribute("error.type", code ?? status);
    span?.end();
  }

  /** For the call's source, so that its own spans come beneath the gate's. */
  traceparentOf(callId: string): string | undefined {
    const span = this.#open.get(callId);
    const carrier: { traceparent?: string } = {};
    if (span) this.#propagator.inject(trace.setSpan(ROOT_CONTEXT, span), carrier, defaultTextMapSetter);
    return carrier.traceparent;
  }

  noteRecords(entries: Entry[]): void {
    for (const entry of entries as CallEntry[]) {
      const span = this.#open.get(entry.traceId);
      if (!span?.isRecording()) continue;
      span.addEvent(entry.kind).setAttributes(attributesOf(entry));
      if (entry.tool) span.updateName(`${entry.data.model ? "chat" : "execute_tool"} ${entry.tool}`);
    }
  }

  /** Sends what is queued. */
  stop(): Promise<void> {
    return this.#provider.shutdown();
  }
}

function attributesOf({ tool, runId, data }: CallEntry): Attributes {
  const steps = Object.entries(data.steps ?? {}).map(([name, { micros }]) => [
    `gatehouse.step.${name}.us`,
    micros,
  ]);
  return {
    [data.model ? "gen_ai.request.model" : "gen_ai.tool.name"]: tool ?? undefined,
    "gatehouse.run.id": runId,
    "gatehouse.entry": data.entry,
    "gatehouse.effect": data.effect,
    "gatehouse.verdict": data.verdict,
    "gatehouse.approval.id": data.approvalId,
    ...Object.fromEntries(steps),
  };
}
