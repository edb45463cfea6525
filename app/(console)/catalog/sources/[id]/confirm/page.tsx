import { Unplug } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { ConfirmEffects } from "@/components/catalog/add/confirm-effects";
import { SetupSteps } from "@/components/catalog/add/setup-steps";
import { countOf } from "@/components/catalog/labels";
import { setupPath, sourcePath, waitingIn } from "@/components/catalog/paths";
import { ActionButton } from "@/components/ui/action-button";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { findPreset } from "@/lib/catalog/presets/presets";
import { getSource } from "@/lib/catalog/source-views";
import { findTools } from "@/lib/catalog/tool-views";
import { classifyToolsAction, editSourceAction } from "../../../actions";

export const metadata = { title: "Confirm effects" };

export default consolePage<{ id: string }>(
  "manage the catalog",
  async ({ context, actor, params, query }) => {
    const { id, name, zone, content, counts, managed, likelyPreset } = await getSource(
      context,
      actor,
      params.id,
    );
    const filter = { source: id, kind: "tool", status: "active", cursor: query.cursor, limit: 200 };
    const { items, next, total } = await findTools(context, actor, filter);
    const queue = [id, ...waitingIn(query.then)];
    const grant = setupPath("grant", queue);
    const likely = managed ? undefined : findPreset(likelyPreset);

    return (
      <>
        <PageHeader
          back={{ label: name, href: sourcePath(id) }}
          title={`Confirm what ${name} does`}
          description="Reads and writes run at once. A destructive call waits for a person. Suggestions count only once you confirm them."
          actions={<SetupSteps current="Confirm effects" />}
        />
        {likely && (
          <Notice
            tone="accent"
            action={
              <ActionButton
                size="sm"
                className="-my-1"
                action={editSourceAction}
                values={{ id, preset: likelyPreset, zone, content }}
              >
                Use the preset
              </ActionButton>
            }
          >
            These look like the tools of {likely.title}.
          </Notice>
        )}
        {counts.withheld > 0 && (
          <Notice tone="warning">
            {countOf(counts.withheld, "tool")} withheld.{" "}
            <Link href={`${sourcePath(id)}?status=withheld`} className="underline">
              See why
            </Link>
          </Notice>
        )}
        {items.length < total && (
          <Notice>
            Showing {items.length} of {countOf(total, "tool")}. Confirming leads on to the rest.
          </Notice>
        )}
        {items.length > 0 ? (
          <ConfirmEffects
            sourceId={id}
            tools={items}
            classify={classifyToolsAction}
            next={next ? setupPath("confirm", queue, next) : grant}
            skip={grant}
          />
        ) : (
          <EmptyState
            icon={Unplug}
            title="No tools to confirm"
            action={<ButtonLink href={grant}>Continue</ButtonLink>}
          />
        )}
      </>
    );
  },
);
