import { Unplug } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { SourceAccount } from "@/components/catalog/accounts/source-account";
import { SavedSourceTest } from "@/components/catalog/connection-test";
import { HealthBadge, ManagedBadge } from "@/components/catalog/labels";
import { sourcePath } from "@/components/catalog/paths";
import { HowToRegister, Offers } from "@/components/catalog/source/client-source";
import { SourceActions } from "@/components/catalog/source/source-actions";
import { RecentErrors, SourceFacts } from "@/components/catalog/source/source-facts";
import { SourceNotices } from "@/components/catalog/source/source-notices";
import { AcceptAndGrant } from "@/components/catalog/tools/accept-and-grant";
import { BulkTools } from "@/components/catalog/tools/bulk-tools";
import { toolFilterOf, toolFilters } from "@/components/catalog/tools/tool-filters";
import { ToolResults } from "@/components/catalog/tools/tool-results";
import { ToolTable } from "@/components/catalog/tools/tool-table";
import { PauseButton } from "@/components/pauses/pause-buttons";
import { StatusBadge } from "@/components/ui/badge";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";
import { getPauses } from "@/lib/approvals/pause";
import { findSourceAccount } from "@/lib/catalog/accounts/manage";
import { listOffers } from "@/lib/catalog/client-offers";
import { findNewOwnTools } from "@/lib/catalog/client-review";
import { withScores } from "@/lib/catalog/lint/scores";
import { sourceNameSchema } from "@/lib/catalog/names";
import { findPreset } from "@/lib/catalog/presets/presets";
import { getSource } from "@/lib/catalog/source-views";
import { findTools } from "@/lib/catalog/tool-views";
import { may } from "@/lib/core/actor";
import { connectAccountAction, disconnectAccountAction } from "../../../account/actions";
import { setPausedAction } from "../../../pause-actions";
import {
  acceptAndGrantAction,
  checkSourceAction,
  classifyToolsAction,
  listToolsAction,
  reviewToolsAction,
  testConnectionAction,
} from "../../actions";

export const metadata = { title: "Source" };

export default consolePage<{ id: string }>("see the catalog", async ({ context, actor, params, query }) => {
  const source = await getSource(context, actor, params.id);
  const chosen = toolFilterOf(query);
  const filter = { ...chosen, source: source.id };
  const found = await findTools(context, actor, { ...filter, cursor: query.cursor });
  const rows = await withScores(context, actor, found.items);
  const manages = may(actor, "manage the catalog");
  const isPaused = (await getPauses(context, actor)).sources.some(({ id }) => id === source.id);
  const account = await findSourceAccount(context, actor, source.id);
  const path = sourcePath(source.id);
  const showsDetails = query.tab === "details";
  const isClient = source.settings.kind === "client";
  const offered =
    isClient && manages ? await findNewOwnTools(context, actor, { sourceId: source.id }) : undefined;
  // A source with a reserved name is built in, and so are its tools.
  const takesOffers = isClient && sourceNameSchema.safeParse(source.name).success;
  const howToRegister = takesOffers && <HowToRegister url={context.site.url} source={source.name} />;

  const tools =
    found.total === 0 && !Object.values(chosen).some(Boolean) ? (
      howToRegister || (
        <EmptyState icon={Unplug} title="No tools yet">
          {source.health === "up" ? "It answers, but offers nothing." : "They appear here once it answers."}
        </EmptyState>
      )
    ) : (
      <>
        <FilterBar search={{ name: "q", label: "Search its tools" }} filters={toolFilters} />
        <ToolResults found={found} unfiltered={path}>
          {manages ? (
            <BulkTools
              key={JSON.stringify(filter)}
              sourceId={source.id}
              tools={rows}
              total={found.total}
              filter={filter}
              actions={{ list: listToolsAction, classify: classifyToolsAction, review: reviewToolsAction }}
            />
          ) : (
            <ToolTable tools={rows} />
          )}
        </ToolResults>
      </>
    );

  return (
    <>
      <PageHeader
        back={{ label: "Catalog", href: "/catalog" }}
        title={source.name}
        status={
          <>
            <HealthBadge health={source.health} kind={source.settings.kind} />
            {isPaused && <StatusBadge tone="warning">Paused</StatusBadge>}
            {source.managed && <ManagedBadge />}
          </>
        }
        description={source.managed && "Its settings are managed in the configuration file."}
        actions={
          manages && (
            <>
              {!isPaused && (
                <PauseButton source={{ id: source.id, name: source.name }} setPaused={setPausedAction} />
              )}
              <SourceActions source={source} check={checkSourceAction} />
            </>
          )
        }
      />
      {offered && <AcceptAndGrant offered={offered} accept={acceptAndGrantAction} />}
      {account && (
        <SourceAccount
          account={account}
          actions={
            manages ? { connect: connectAccountAction, disconnect: disconnectAccountAction } : undefined
          }
        />
      )}
      <SourceNotices source={source} manages={manages} inReview={offered?.tools.length} />
      <Tabs
        label="Parts of this source"
        tabs={[
          { label: "Tools", href: path, current: !showsDetails, count: source.counts.active },
          {
            label: isClient ? "Settings" : "Settings and errors",
            href: `${path}?tab=details`,
            current: showsDetails,
          },
        ]}
      />
      {showsDetails && manages && !isClient && <SavedSourceTest id={source.id} test={testConnectionAction} />}
      {showsDetails ? (
        <SourceFacts source={source} presetTitle={findPreset(source.preset)?.title}>
          {takesOffers && <Offers offers={await listOffers(context, actor, source)} />}
          {!isClient && <RecentErrors faults={source.faults} />}
        </SourceFacts>
      ) : (
        tools
      )}
      {showsDetails && howToRegister}
    </>
  );
});
