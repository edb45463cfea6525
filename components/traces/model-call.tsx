import { Code } from "@/components/ui/code";
import { Description, DescriptionList } from "@/components/ui/description-list";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import type { ModelDetails, ProposalDetails } from "@/lib/records/model-details";
import { Badges, Inspection, maskedLabels } from "./inspection";
import { formatDuration, UNKNOWN_TOOL } from "./labels";

const API_NAMES: Record<string, string> = {
  chat: "Chat Completions",
  responses: "Responses",
  messages: "Messages",
};

const PROPOSAL_LABELS: Record<string, string> = {
  cleared: "Given to the application",
  passed: "Passed on: the gate judges it when it is called",
  hooked: "Passed on: the session's hooks judge it",
};

const count = (number: number) => number.toLocaleString("en");

export function describeTokens({ tokens }: ModelDetails): string | undefined {
  return tokens && `${count(tokens.input)} in, ${count(tokens.output)} out`;
}

/** The rows that a model call adds to a trace's facts. */
export function ModelFacts({ model }: { model: ModelDetails }) {
  const {
    api = "",
    stream,
    countsOnly,
    verdict,
    tokens,
    firstEventMicros,
    providerStatus,
    promptDigest,
  } = model;
  return (
    <>
      <Description term="API">
        {API_NAMES[api]}
        {countsOnly ? ", counting tokens" : stream && ", streamed"}
      </Description>
      {verdict && <Description term="Verdict">{verdict}</Description>}
      {tokens && (
        <Description term="Tokens">
          {describeTokens(model)}
          {tokens.cached && <span className="block text-muted">{count(tokens.cached)} from the cache</span>}
        </Description>
      )}
      {firstEventMicros !== undefined && (
        <Description term="First event">{formatDuration(firstEventMicros)}</Description>
      )}
      {providerStatus && <Description term="Provider said">HTTP {providerStatus}</Description>}
      {promptDigest && (
        <Description term="Prompt version">
          <span className="select-all font-mono text-xs">{promptDigest}</span>
        </Description>
      )}
    </>
  );
}

/** What the guards found, and what became of the calls that the model proposed. */
export function ModelSections({ model }: { model: ModelDetails }) {
  const { asksForReasoning, input, output, contracts, attempts, rejections, proposals } = model;
  return (
    <>
      {asksForReasoning && (
        <Notice tone="warning">
          The system prompt asks for visible reasoning, which the guard cannot tell from an answer.
        </Notice>
      )}
      {input && (
        <Section title="Request">
          {input.masked && <Badges label="Hidden from the provider" texts={maskedLabels(input.masked)} />}
          <Inspection planted={input.planted} />
        </Section>
      )}
      {output && (
        <Section title="Reply">
          <Reply {...output} />
        </Section>
      )}
      {contracts && (
        <Section title="Contract">
          <DescriptionList>
            <Description term="Had to meet">
              {contracts.map((name) => (name === "request" ? "the request’s own schema" : name)).join(", ")}
            </Description>
            <Description term="Attempts">{attempts}</Description>
          </DescriptionList>
          {rejections && <Badges label="Rejected for" texts={rejections} />}
        </Section>
      )}
      {proposals && (
        <Section title="Tool calls it proposed">
          <ol className="flex flex-col gap-2">
            {proposals.map((proposal, position) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: the list never changes, and two calls can share a trace
              <Proposal key={position} {...proposal} />
            ))}
          </ol>
        </Section>
      )}
    </>
  );
}

function Reply({ masked, reasoningBlocks, promptRuns, restored }: NonNullable<ModelDetails["output"]>) {
  const cuts = [
    ...(masked ? maskedLabels(masked) : []),
    ...(reasoningBlocks ? ["Reasoning"] : []),
    ...(promptRuns ? [`System prompt × ${count(promptRuns)}`] : []),
  ];
  return (
    <>
      {cuts.length > 0 && <Badges label="Hidden from the caller" texts={cuts} />}
      {restored && <Badges label="Given back" texts={[`The user’s own values × ${count(restored)}`]} />}
    </>
  );
}

function Proposal({ tool, traceId, status, code, approvalId }: ProposalDetails) {
  const name = <span className={tool && "wrap-anywhere font-mono text-xs"}>{tool ?? UNKNOWN_TOOL}</span>;
  return (
    <li className="flex flex-wrap items-baseline gap-x-3 gap-y-1">
      {traceId ? (
        <Link href={`/traces/${traceId}`} className="link">
          {name}
        </Link>
      ) : (
        name
      )}
      <span className="text-muted">
        {PROPOSAL_LABELS[status] ?? "Withheld"} {code && <Code>{code}</Code>}
      </span>
      {approvalId && (
        <Link href={`/approvals/${approvalId}`} className="link">
          Open the request
        </Link>
      )}
    </li>
  );
}
