import type { ReactNode } from "react";
import { consolePage, type PageRequest } from "@/app/_console/console-page";
import { AgentHeader } from "@/components/agents/agent-header";
import { AgentSettings } from "@/components/agents/agent-settings";
import { ClientSetup } from "@/components/agents/client-setup";
import { FirstCall } from "@/components/agents/first-call";
import { FreshTokenCard } from "@/components/agents/fresh-token";
import { GrantHistory } from "@/components/agents/grant-history";
import { Hardening } from "@/components/agents/hardening";
import { HooksNotice } from "@/components/agents/hooks-notice";
import { chooseTab } from "@/components/agents/page-tabs";
import { TokenSection } from "@/components/agents/token-section";
import { WhitelistEditor } from "@/components/agents/whitelist/editor";
import { CaptureNotice } from "@/components/capture/capture-notice";
import { AcceptAndGrant } from "@/components/catalog/tools/accept-and-grant";
import { Tabs } from "@/components/ui/tabs";
import { type AgentView, findCallWithToken, getAgent, listAgentChoices } from "@/lib/agents/agent-views";
import { listGrantHistory } from "@/lib/agents/grant-history";
import { findSampleTool, getWhitelist } from "@/lib/agents/whitelist-views";
import { capturingOf } from "@/lib/audit/capture";
import { findNewOwnTools } from "@/lib/catalog/client-review";
import { hasOnlyClientTools } from "@/lib/catalog/client-use";
import { may } from "@/lib/core/actor";
import { SECOND } from "@/lib/core/clock";
import { TIME_TO_RUN } from "@/lib/gate/wait";
import { codingProfileOf } from "@/lib/hardening/agent-profile";
import { setCaptureAction } from "../../audit/actions";
import { acceptAndGrantAction } from "../../catalog/actions";
import { setObserveModeAction } from "../../policy/actions";
import {
  checkFirstCallAction,
  editWhitelistAction,
  issueTokenAction,
  removeAgentAction,
  setAgentStatusAction,
  setGrantExpiryAction,
  updateAgentAction,
} from "../actions";
import { modelsTab } from "./models-tab";
import { payloadsTab } from "./payloads-tab";

export const metadata = { title: "Agent" };

type Request = PageRequest<{ id: string }>;

export default consolePage<{ id: string }>("any role", async (request) => {
  const { context, actor, params, query } = request;
  const agent = await getAgent(context, actor, params.id);
  const captures = may(actor, "capture raw calls");
  const profile = codingProfileOf(context, agent.id);
  const hardeningTab = async () => profile && <Hardening profile={profile} url={context.site.url} />;
  const offered =
    may(actor, "manage the catalog") && (await findNewOwnTools(context, actor, { agentId: agent.id }));
  const { tabs, current } = chooseTab(`/agents/${agent.id}`, query.tab, [
    { id: "tools", label: "Tools", count: agent.toolCount, load: toolsTab },
    { id: "models", label: "Models", load: modelsTab },
    { id: "setup", label: "Set-up", load: setupTab },
    ...(profile ? [{ id: "hardening", label: "Hardening", load: hardeningTab }] : []),
    { id: "history", label: "History", load: historyTab },
    ...(captures ? [{ id: "payloads", label: "Payloads", load: payloadsTab }] : []),
    { id: "settings", label: "Settings", load: settingsTab },
  ]);
  return (
    <>
      <AgentHeader
        agent={agent}
        setStatus={may(actor, "manage agents") ? setAgentStatusAction : undefined}
        observe={may(actor, "manage the policy") ? setObserveModeAction : undefined}
      />
      <CaptureNotice
        agentId={agent.id}
        capturing={capturingOf(context, agent.id)}
        set={captures ? setCaptureAction : undefined}
      />
      {offered && <AcceptAndGrant offered={offered} accept={acceptAndGrantAction} />}
      <FreshTokenCard agent={agent} offerSetup={current.id !== "setup"} />
      <Tabs label="Agent" tabs={tabs} />
      {await current.load(request, agent)}
    </>
  );
});

async function toolsTab({ context, actor }: Request, agent: AgentView): Promise<ReactNode> {
  const holder = { agentId: agent.id };
  return (
    <WhitelistEditor
      holder={holder}
      name={agent.name}
      whitelist={await getWhitelist(context, actor, holder)}
      edit={may(actor, "manage agents") ? editWhitelistAction : undefined}
      setExpiry={may(actor, "manage agents") ? setGrantExpiryAction : undefined}
    />
  );
}

async function setupTab({ context, actor, query }: Request, agent: AgentView): Promise<ReactNode> {
  if (agent.token === "personal") return tokenSection(actor, agent);
  const call = await findCallWithToken(context, actor, { id: agent.id });
  return (
    <div className="flex max-w-3xl flex-col gap-6">
      {tokenSection(actor, agent)}
      {codingProfileOf(context, agent.id) && <HooksNotice />}
      <ClientSetup
        agent={agent}
        clientId={query.client ?? (hasOnlyClientTools(context, agent.id) ? "sdk" : undefined)}
        url={context.site.url}
        sampleTool={await findSampleTool(context, actor, agent.id)}
        overrunSeconds={TIME_TO_RUN / SECOND}
        update={may(actor, "manage agents") ? updateAgentAction : undefined}
      />
      <FirstCall agent={agent} call={call} check={checkFirstCallAction} />
    </div>
  );
}

async function historyTab({ context, actor, query }: Request, agent: AgentView): Promise<ReactNode> {
  const history = await listGrantHistory(context, actor, { agentId: agent.id }, { cursor: query.cursor });
  return <GrantHistory history={history} />;
}

async function settingsTab({ context, actor }: Request, agent: AgentView): Promise<ReactNode> {
  const editing = may(actor, "manage agents")
    ? {
        choices: await listAgentChoices(context, actor),
        update: updateAgentAction,
        remove: removeAgentAction,
      }
    : undefined;
  return (
    <AgentSettings agent={agent} editing={editing}>
      {tokenSection(actor, agent)}
    </AgentSettings>
  );
}

function tokenSection(actor: Request["actor"], agent: AgentView): ReactNode {
  const manages = may(actor, "manage agents");
  const mayIssue = manages || (agent.owner?.id === actor.id && agent.status !== "revoked");
  return (
    <TokenSection
      agent={agent}
      issue={mayIssue ? issueTokenAction : undefined}
      setStatus={manages ? setAgentStatusAction : undefined}
    />
  );
}
