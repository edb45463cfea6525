import type { Span } from "../../data-types";
import { eachMatch, endOf } from "../patterns";
import { isPlaceholder } from "./placeholder";

const PROVIDER_KEYS = {
  AWS: "(?:AKIA|ASIA|ABIA|ACCA)[A-Z\\d]{16}(?!\\w)",
  GitHub: "gh[pousr]_[A-Za-z\\d]{20,}|github_pat_\\w{22,}",
  GitLab: "gl(?:pat|dt|rt|ptt|cbt)-[\\w-]{20,}",
  "OpenAI and Anthropic": "sk-[\\w-]{20,}",
  Stripe: "[sr]k_(?:live|test)_\\w{12,}|whsec_[\\w+/=]{20,}",
  Slack: "x(?:ox[abeoprs]|app)-[A-Za-z\\d-]{16,}",
  Google: "AIza[\\w-]{30,}|ya29\\.[\\w.-]{20,}|GOCSPX-[\\w-]{20,}",
  "npm and PyPI": "npm_[A-Za-z\\d]{36,}|pypi-AgE[\\w-]{40,}",
  SendGrid: "SG\\.[\\w-]{16,32}\\.[\\w-]{16,}",
  Twilio: "SK[\\da-f]{32}(?!\\w)",
  "Hugging Face, Groq and xAI": "(?:hf_|gsk_|xai-)[A-Za-z\\d]{30,}",
  Shopify: "shp(?:at|ca|pa|ss)_[\\da-fA-F]{32,}",
  DigitalOcean: "do[opr]_v1_[\\da-f]{64,}",
  Docker: "dckr_pat_[\\w-]{20,}",
  Atlassian: "ATATT3[\\w=-]{30,}",
  "Linear and Notion": "(?:lin_api|ntn|secret)_[A-Za-z\\d]{40,}",
  Vault: "hv[sb]\\.[\\w-]{24,}",
  Supabase: "sbp_[\\da-f]{40,}|sb_secret_[\\w-]{20,}",
  Grafana: "gl(?:sa|c)_[\\w+/=]{32,}",
  Databricks: "dapi[\\da-f]{32,}",
  age: "AGE-SECRET-KEY-1[A-Z\\d]{58,}",
};
const JWT = String.raw`eyJ[\w-]{8,2000}\.[\w-]{2,}(?:\.[\w-]*){1,3}`;

/** A prefix counts only at the start of a token: within a hash or base64 it occurs by chance. */
const KEY = new RegExp(
  String.raw`(?:(?<![\w+-])|(?<=\\[nrt]|%3D|%20|^[+-]))(?:(${JWT})|${Object.values(PROVIDER_KEYS).join("|")})`,
  "gm",
);
const WEBHOOK =
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|api\.telegram\.org\/bot)([\w/:-]{24,})/g;
const WORDS_ONLY = /^[a-z_-]+$/;

export function findProviderKeys(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(KEY, text, (match) => {
    const [key, jwt] = match;
    if (!jwt && (isPlaceholder(key) || (key.startsWith("sk-") && isHyphenatedWords(key)))) return;
    const why = jwt ? "has the form of a JSON Web Token" : "starts like a provider's key";
    spans.push({ start: match.index, end: endOf(match) - Number(key.endsWith(".")), type: "secret", why });
  });
  eachMatch(WEBHOOK, text, (match) => {
    const [, path = ""] = match;
    if (isPlaceholder(path)) return;
    const end = endOf(match);
    spans.push({
      start: end - path.length,
      end,
      type: "secret",
      why: "is the secret part of a webhook's URL",
    });
  });
  return spans;
}

/** Such as the class name `sk-folding-cube-spinner`. */
function isHyphenatedWords(key: string): boolean {
  return WORDS_ONLY.test(key) && !/[a-z]{16}/.test(key);
}
