import { consolePage } from "@/app/_console/console-page";
import { ClaudeCodeCard } from "@/components/catalog/add/claude-code-card";
import { PasteSources } from "@/components/catalog/add/paste-sources";
import { PresetGrid } from "@/components/catalog/add/preset-grid";
import { SetupSteps } from "@/components/catalog/add/setup-steps";
import { SingleSource } from "@/components/catalog/add/single-source";
import { WayTabs } from "@/components/catalog/add/way-tabs";
import { PageHeader } from "@/components/ui/page-header";
import { proposeSourceName } from "@/lib/catalog/onboarding";
import { presetOptions } from "@/lib/catalog/presets/presets";
import {
  addClaudeCodeAction,
  addSourceAction,
  editSourceAction,
  readApiDocumentAction,
  readPastedAction,
  removeSourceAction,
  testConnectionAction,
} from "../actions";

export const metadata = { title: "Add a source" };

export default consolePage("manage the catalog", async ({ context, actor, query }) => {
  const { from = "preset" } = query;
  const presets = presetOptions();
  const adding = {
    presets,
    actions: {
      add: addSourceAction,
      edit: editSourceAction,
      remove: removeSourceAction,
      test: testConnectionAction,
      readDocument: readApiDocumentAction,
    },
  };
  const preset = presets.find(({ name }) => name === query.preset);
  const initial = preset && {
    name: await proposeSourceName(context, actor, preset.name),
    settings: { kind: "mcp", ...preset.starter },
  };

  return (
    <>
      <PageHeader
        back={{ label: "Catalog", href: "/catalog" }}
        title="Add a source"
        actions={from !== "client" && <SetupSteps current="Connect" />}
      />
      <WayTabs current={from} />
      {from === "paste" ? (
        <PasteSources {...adding} read={readPastedAction} />
      ) : from === "preset" && !preset ? (
        <>
          <ClaudeCodeCard add={addClaudeCodeAction} />
          <PresetGrid presets={presets} />
        </>
      ) : (
        <SingleSource key={preset?.name ?? from} {...adding} formId={from} initial={initial} />
      )}
    </>
  );
});
