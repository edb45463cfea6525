"use client";

import { useState } from "react";
import { Code, CodeBlock } from "@/components/ui/code";
import { Section } from "@/components/ui/section";
import { Segments } from "@/components/ui/segments";
import type { Provider } from "@/lib/models/providers";
import { baseUrlOf, clientSnippets } from "@/lib/models/snippets";

interface ClientSnippetsProps {
  title: string;
  siteUrl: string;
  provider: Pick<Provider, "name" | "api">;
}

export function ClientSnippets({ title, siteUrl, provider }: ClientSnippetsProps) {
  const snippets = clientSnippets(siteUrl, provider);
  const languages = Object.keys(snippets) as (keyof typeof snippets)[];
  const [language, setLanguage] = useState<keyof typeof snippets>("TypeScript");
  return (
    <Section
      title={title}
      description={
        <>
          Give the official client this base URL, and an agent’s token as its key in{" "}
          <Code>GATEHOUSE_TOKEN</Code>.
        </>
      }
      actions={
        <Segments
          label={`Language for ${provider.name}`}
          options={languages}
          value={language}
          onChange={setLanguage}
        />
      }
    >
      <CodeBlock label={`base URL of ${provider.name}`} text={baseUrlOf(siteUrl, provider)} />
      <CodeBlock label={`client for ${provider.name}`} text={snippets[language]} />
    </Section>
  );
}
