import { consolePage } from "@/app/_console/console-page";
import { dismissDefinitionAction } from "@/app/(console)/findings/actions";
import { EffectBadge, kindLabels, StateBadge } from "@/components/catalog/labels";
import { sourcePath } from "@/components/catalog/paths";
import { SchemaPanel } from "@/components/catalog/schema/schema-panel";
import { ArgumentKinds } from "@/components/catalog/tool/argument-kinds";
import { Definition } from "@/components/catalog/tool/definition";
import { OfferedDefinition } from "@/components/catalog/tool/offered-definition";
import { ToolNotices } from "@/components/catalog/tool/tool-notices";
import { ToolSettings } from "@/components/catalog/tool/tool-settings";
import { TryTool } from "@/components/catalog/trial/try-tool";
import { DefinitionCard } from "@/components/findings/definition-card";
import { Badge } from "@/components/ui/badge";
import { PageHeader } from "@/components/ui/page-header";
import { Card, Section } from "@/components/ui/section";
import { getOverlayView } from "@/lib/catalog/overlay/views";
import { getToolReview } from "@/lib/catalog/tool-review-view";
import { may } from "@/lib/core/actor";
import { textArgumentsOf } from "@/lib/policy/tool-arguments";
import { prepareTrial } from "@/lib/trial/try-tool";
import {
  classifyToolsAction,
  fixFindingsAction,
  followTrialAction,
  previewOverlayAction,
  reviewToolsAction,
  saveOverlayAction,
  tryToolAction,
} from "../../actions";

export const metadata = { title: "Tool" };

const overlayActions = { preview: previewOverlayAction, save: saveOverlayAction, fix: fixFindingsAction };

export default consolePage<{ id: string }>("see the catalog", async ({ context, actor, params }) => {
  const tool = await getToolReview(context, actor, params.id);
  const { definition, offeredDefinition, changes: _, ...settings } = tool;
  const schema = await getOverlayView(context, actor, tool.id);
  const manages = may(actor, "manage the catalog");
  const trial = may(actor, "try tools") && (await prepareTrial(context, actor, tool.id));
  const awaitsReview = tool.status === "quarantined" || tool.status === "refused";

  return (
    <>
      <PageHeader
        back={{ label: tool.source, href: sourcePath(tool.sourceId) }}
        title={tool.name}
        status={
          <>
            <StateBadge state={tool.status} />
            {tool.status === "active" && <EffectBadge effect={tool.effect} />}
            {tool.kind !== "tool" && <Badge>{kindLabels[tool.kind].label}</Badge>}
          </>
        }
        description={tool.listedName !== tool.name && `Agents call it ${tool.listedName}.`}
      />
      <ToolNotices tool={tool} />
      <DefinitionCard
        unnamed
        tool={tool}
        dismiss={may(actor, "dismiss findings") ? dismissDefinitionAction : undefined}
      />
      <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_18rem]">
        <div className="flex min-w-0 flex-col gap-6">
          {awaitsReview && <OfferedDefinition tool={tool} review={manages ? reviewToolsAction : undefined} />}
          {tool.status === "withheld" && offeredDefinition && (
            <Section title="Offered definition">
              <Definition definition={offeredDefinition} />
            </Section>
          )}
          {trial && <TryTool setup={trial} actions={{ run: tryToolAction, follow: followTrialAction }} />}
          {schema && (
            <SchemaPanel
              key={`${tool.pin} ${schema.revision}`}
              view={schema}
              actions={manages && !schema.managed ? overlayActions : undefined}
            />
          )}
          {definition && (
            <Section title="Accepted definition">
              <Definition definition={definition} />
            </Section>
          )}
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          <Section title="Settings">
            <Card>
              <ToolSettings
                tool={settings}
                classify={manages && tool.kind === "tool" ? classifyToolsAction : undefined}
              />
            </Card>
          </Section>
          {tool.kind === "tool" && (
            <ArgumentKinds
              tool={settings}
              names={textArgumentsOf(definition?.inputSchema ?? null)}
              classify={manages ? classifyToolsAction : undefined}
            />
          )}
        </div>
      </div>
    </>
  );
});
