import { HOST_NAMES } from "@/lib/hooks/wire";
import type { Row } from "./row";

const PROMPT_EVENTS = { "claude-code": "UserPromptSubmit", codex: "UserPromptSubmit", gemini: "BeforeAgent" };

export const rows: Row[] = HOST_NAMES.map((host) => ({
  target: `POST /api/v1/hooks/${host}`,
  allowed: ["agent", "run"],
  prepare: () => ({ input: { hook_event_name: PROMPT_EVENTS[host], prompt: "Hello." }, shows: "{}" }),
}));
