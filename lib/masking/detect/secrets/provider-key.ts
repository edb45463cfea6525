import type { Span } from "../../data-types";
import { ahead, eachMatch, matchAt } from "../patterns";

/** The prefix of each provider's keys, and what follows it. */
const PROVIDER_KEYS: Record<string, [prefix: string, rest: string]> = {
  AWS: ["A[KSB]IA", "[A-Z\\d]{16}\\b"],
  GitHub: ["gh[pousr]_", "[A-Za-z\\d]{20,}"],
  "GitHub, fine-grained": ["github_pat_", "\\w{22,}"],
  GitLab: ["gl(?:pat|dt|rt|ptt|cbt)-", "[\\w-]{20,}"],
  "OpenAI and Anthropic": ["sk-", "[\\w-]{20,}"],
  Stripe: ["[sr]k_(?:live|test)_|whsec_", "[\\w+]{12,}"],
  Slack: ["xox[abeoprs]-|xapp-", "[A-Za-z\\d-]{16,}"],
  Google: ["AIza|GOCSPX-", "[\\w-]{24,}"],
  "Google OAuth": ["ya29\\.", "[\\w.-]{20,}"],
  PyPI: ["pypi-AgE", "[\\w-]{40,}"],
  SendGrid: ["SG\\.", "[\\w-]{16,32}\\.[\\w-]{16,}"],
  "Twilio and Databricks": ["SK|dapi", "[\\da-f]{32}\\b"],
  "npm, Hugging Face, Groq and xAI": ["npm_|hf_|gsk_|xai-", "[A-Za-z\\d]{30,}"],
  "Shopify, DigitalOcean and Supabase": ["shp(?:at|ca|pa|ss)_|do[opr]_v1_|sbp_", "[\\da-fA-F]{32,}"],
  "Docker, Supabase and Vault": ["dckr_pat_|sb_secret_|hv[sb]\\.", "[\\w-]{24,}"],
  Atlassian: ["ATATT3", "[\\w=-]{30,}"],
  "Linear and Notion": ["lin_api_|ntn_|secret_", "[A-Za-z\\d]{40,}"],
  Grafana: ["glsa_|glc_", "[\\w+/=]{32,}"],
  age: ["AGE-SECRET-KEY-1", "[A-Z\\d]{58,}"],
  JWT: ["eyJ", "[\\w-]{8,8000}\\.[\\w-]{2,}(?:\\.[\\w-]*){1,3}"],
};
const FORMS = Object.values(PROVIDER_KEYS);

const PREFIX = new RegExp(FORMS.map(([prefix]) => prefix).join("|"), "g");
/** A prefix counts only at the start of a token: within a hash or base64 it occurs by chance. */
const KEY = ahead(
  String.raw`(?:(?<![\w+-])|(?<=\\[nrt]|%3D|%20|^[+-]))(?:${FORMS.map(([prefix, rest]) => `(?:${prefix})${rest}`).join("|")})`,
  "m",
);
const UNFILLED = /[_-]x{8,}$|^AKIAX{16}|[_-](?:your[_-]|here$)/i;
/** Such as the class name `sk-folding-cube-spinner`. */
const HYPHENATED_WORDS = /^sk(?:-{1,2}[a-z_]{1,15}){2,20}$/;

export function findProviderKeys(text: string): Span[] {
  const spans: Span[] = [];
  eachMatch(PREFIX, text, ({ index: start }) => {
    const key = matchAt(KEY, text, start)?.[0].replace(/\.$/, "");
    if (!key) return;
    const end = start + key.length;
    PREFIX.lastIndex = end;
    if (key.length < 64 && (UNFILLED.test(key) || HYPHENATED_WORDS.test(key))) return;
    const why = key.startsWith("eyJ") ? "has the form of a JSON Web Token" : "starts like a provider's key";
    spans.push({ start, end, type: "secret", why });
  });
  return spans;
}
