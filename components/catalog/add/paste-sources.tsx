"use client";

import { useState } from "react";
import type { Action } from "@/components/ui/action-result";
import { Field, Textarea } from "@/components/ui/field";
import { Form, FormActions, SubmitButton } from "@/components/ui/form";
import { Card } from "@/components/ui/section";
import type { PastedServers } from "@/lib/catalog/import/pasted-servers";
import { verbatim } from "../forms/source-form";
import type { AddingProps } from "./new-source-form";
import { PastedList } from "./pasted-list";

const EXAMPLE = `{
  "mcpServers": {
    "memory": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"] }
  }
}`;

export function PasteSources({ read, ...adding }: AddingProps & { read: Action<PastedServers> }) {
  const [text, setText] = useState("");
  const [pasted, setPasted] = useState<PastedServers>();
  if (pasted) return <PastedList {...adding} pasted={pasted} onBack={() => setPasted(undefined)} />;

  return (
    <Card className="max-w-3xl">
      <Form action={read} onSuccess={setPasted}>
        <Field
          label="Client configuration"
          name="text"
          hint="From Claude Desktop, Claude Code, Cursor, VS Code, Windsurf, Gemini, Zed or Codex: the whole file, or a part of it. Nothing is started yet."
        >
          <Textarea
            {...verbatim}
            required
            rows={14}
            placeholder={EXAMPLE}
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        </Field>
        <FormActions>
          <SubmitButton>Read servers</SubmitButton>
        </FormActions>
      </Form>
    </Card>
  );
}
