import { History } from "lucide-react";
import { consolePage } from "@/app/_console/console-page";
import { PolicyHeader } from "@/components/policy/policy-header";
import { VersionTable } from "@/components/policy/version-table";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Pagination } from "@/components/ui/pagination";
import { nameActors } from "@/lib/auth/users";
import { listVersions } from "@/lib/policy/versions";

export const metadata = { title: "Policy versions" };

export default consolePage("see the policy", async ({ context, actor, query: { cursor } }) => {
  const { items, next } = await listVersions(context, actor, { cursor });
  const nameOf = await nameActors(
    context,
    items.map(({ actorId }) => actorId),
  );
  return (
    <>
      <PolicyHeader actor={actor} current="Versions" />
      {items.length > 0 ? (
        <VersionTable versions={items} inForce={cursor ? undefined : items[0]?.version} nameOf={nameOf} />
      ) : (
        <EmptyState
          icon={History}
          title="No versions yet"
          action={<ButtonLink href="/policy">Go to the rules</ButtonLink>}
        >
          Each change to the rules is kept as a version, which can be compared and brought back.
        </EmptyState>
      )}
      <Pagination next={next} />
    </>
  );
});
