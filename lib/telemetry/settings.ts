import { setupFailed } from "@/lib/core/errors";
import { webhookSecretSchema } from "@/lib/notifications/settings";

const SHORTEST_TOKEN = 16;

/** What one process reports, and to whom. Everything is off unless it is set. */
export interface TelemetrySettings {
  metricsToken?: string;
  spans?: SpanSettings;
  siem?: SiemSettings;
}

export interface SpanSettings {
  url: string;
  /** As `name=value` pairs, separated by commas. */
  headers?: string;
  /** The share of calls that get a span when their caller has not decided. */
  sampleRatio: number;
}

export interface SiemSettings {
  url: string;
  secret: string;
  authorization?: string;
}

type Read = (name: string) => string | undefined;

export function readTelemetrySettings(variables: Record<string, string | undefined>): TelemetrySettings {
  const read: Read = (name) => variables[name]?.trim() || undefined;
  const metricsToken = read("GATEHOUSE_METRICS_TOKEN");
  if (metricsToken && metricsToken.length < SHORTEST_TOKEN) {
    throw setupFailed(`GATEHOUSE_METRICS_TOKEN must have at least ${SHORTEST_TOKEN} characters.`);
  }
  return { metricsToken, spans: readSpanSettings(read), siem: readSiemSettings(read) };
}

/** These are OpenTelemetry's own variables. */
function readSpanSettings(read: Read): SpanSettings | undefined {
  const base = readUrl(read, "OTEL_EXPORTER_OTLP_ENDPOINT");
  const url = readUrl(read, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") ?? base?.replace(/\/?$/, "/v1/traces");
  if (!url) return undefined;

  if (read("OTEL_EXPORTER_OTLP_PROTOCOL") === "grpc") {
    throw setupFailed("OTEL_EXPORTER_OTLP_PROTOCOL must be http/protobuf. Collectors take it on port 4318.");
  }
  const sampleRatio = Number(read("OTEL_TRACES_SAMPLER_ARG") ?? 1);
  if (!(sampleRatio >= 0 && sampleRatio <= 1)) {
    throw setupFailed("OTEL_TRACES_SAMPLER_ARG must be a number from 0 to 1.");
  }
  return { url, sampleRatio, headers: read("OTEL_EXPORTER_OTLP_HEADERS") };
}

function readSiemSettings(read: Read): SiemSettings | undefined {
  const url = readUrl(read, "GATEHOUSE_SIEM_URL");
  const secret = webhookSecretSchema.safeParse(read("GATEHOUSE_SIEM_SECRET")).data;
  const authorization = read("GATEHOUSE_SIEM_AUTHORIZATION");
  if (!url) return undefined;
  if (secret) return { url, secret, authorization };
  throw setupFailed(
    "GATEHOUSE_SIEM_URL is set, so GATEHOUSE_SIEM_SECRET must hold the key that signs each delivery. " +
      "Make one with: echo whsec_$(openssl rand -base64 32)",
  );
}

function readUrl(read: Read, name: string): string | undefined {
  const url = read(name);
  if (url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))) return url;
  throw setupFailed(`${name} must be an http or https address.`);
}
