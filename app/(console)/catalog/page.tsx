import { Blocks, Plus } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { SourceTable } from "@/components/catalog/source/source-table";
import { toolFilterOf, toolFilters } from "@/components/catalog/tools/tool-filters";
import { ToolResults } from "@/components/catalog/tools/tool-results";
import { ToolTable } from "@/components/catalog/tools/tool-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FilterBar } from "@/components/ui/filter-bar";
import { PageHeader } from "@/components/ui/page-header";
import { listSources } from "@/lib/catalog/source-views";
import { findTools } from "@/lib/catalog/tool-views";
import { may } from "@/lib/core/actor";

export const metadata = { title: "Catalog" };

export default consolePage("see the catalog", async ({ context, actor, query }) => {
  const sources = await listSources(context, actor);
  const filter = toolFilterOf(query);
  const isSearch = Object.values(filter).some(Boolean);
  const found = isSearch && (await findTools(context, actor, { ...filter, cursor: query.cursor }));

  const add = may(actor, "manage the catalog") && (
    <ButtonLink variant="primary" href="/catalog/new">
      <Plus aria-hidden />
      Add a source
    </ButtonLink>
  );
  const header = (
    <PageHeader
      title="Catalog"
      description="The systems that offer tools, and what each tool can do."
      actions={sources.length > 0 && add}
    />
  );

  if (sources.length === 0) {
    const paste = add && (
      <ButtonLink href="/catalog/new?from=paste">Paste a client’s configuration</ButtonLink>
    );
    return (
      <>
        {header}
        <EmptyState
          icon={Blocks}
          title="No sources yet"
          action={
            add && (
              <>
                {add}
                {paste}
              </>
            )
          }
        >
          {add
            ? "Connect an MCP server, an API, a database, a folder or Claude Code. Then grant its tools to an agent."
            : "An admin can add one."}
        </EmptyState>
      </>
    );
  }
  return (
    <>
      {header}
      <FilterBar search={{ name: "q", label: "Search all tools" }} filters={toolFilters} />
      {found ? (
        <ToolResults found={found} unfiltered="/catalog">
          <ToolTable tools={found.items} />
        </ToolResults>
      ) : (
        <SourceTable sources={sources} />
      )}
    </>
  );
});
