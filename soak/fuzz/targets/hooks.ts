import { claudeCode } from "@/lib/hooks/hosts/claude-code";
import { codex } from "@/lib/hooks/hosts/codex";
import { gemini } from "@/lib/hooks/hosts/gemini";
import type { Host } from "@/lib/hooks/hosts/host";
import { replyFor } from "@/lib/hooks/reply";
import { rewriteTexts } from "@/lib/hooks/result-texts";
import { parseJson } from "@/lib/json/parse";
import { objectOr } from "@/lib/json/value";
import { asJson, type Target, words } from "../target";

const PATCH = "*** Begin Patch\n*** Update File: a.ts\n*** Move to: b.ts\n@@\n-a\n+b\n*** End Patch";
const common = {
  cwd: "/home/dev/shop",
  transcript_path: "/home/dev/.claude/projects/-home-dev-shop/a.jsonl",
  permission_mode: "default",
  tool_use_id: "a",
  prompt: "<task-notification><result>Done</result>",
  tool_response: { stdout: "a", llmContent: "a", content: [{ type: "text", text: "b" }] },
};
const tokens = [
  ...words("/projects/ /.claude mcp__ __ <result> </result> Bash Edit https:// ../"),
  ...["*** Add File: ", "*** Delete File: a\n"],
];

function targetOf(host: Host, events: string[], uses: Record<string, object>): Target {
  const samples = events.flatMap((hook_event_name) =>
    Object.entries(uses).map(([tool_name, tool_input]) => ({
      hook_event_name,
      tool_name,
      tool_input,
      ...common,
    })),
  );
  function read(text: string) {
    const input = objectOr(parseJson(text));
    // The endpoint refuses these itself.
    if (typeof input.hook_event_name !== "string") return;
    replyFor(host, input, { refusal: "No." });
    const event = host.read(input, () => undefined);
    if (event?.kind === "call") replyFor(host, input, { input: event.use.input });
    if (event?.kind === "result")
      replyFor(host, input, { output: rewriteTexts(event.output, { text: String, binary: String }) });
  }
  return { name: `hook-${host.name}`, samples: asJson(...samples), tokens, read };
}

const EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit"];

export const hookTargets = [
  targetOf(claudeCode, EVENTS, { Bash: { command: "ls", description: "a" }, Edit: { file_path: "a.ts" } }),
  targetOf(codex, EVENTS, { Bash: { command: "ls" }, apply_patch: { command: PATCH } }),
  targetOf(gemini, ["BeforeTool", "AfterTool", "BeforeAgent"], {
    run_shell_command: { command: "ls", dir_path: "src" },
    web_fetch: { prompt: "Read https://example.com/a" },
    read_many_files: { include: ["*.ts"] },
  }),
];
