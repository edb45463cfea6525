import { consolePage } from "@/app/_console/console-page";
import { sourcePath } from "@/components/catalog/paths";
import { EditSource } from "@/components/catalog/source/edit-source";
import { RemoveSource } from "@/components/catalog/source/remove-source";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page-header";
import { Card } from "@/components/ui/section";
import { editableSettings } from "@/lib/catalog/editable-settings";
import { presetOptions } from "@/lib/catalog/presets/presets";
import { getSource } from "@/lib/catalog/source-views";
import {
  editSourceAction,
  readApiDocumentAction,
  removeSourceAction,
  testConnectionAction,
} from "../../../actions";

export const metadata = { title: "Edit a source" };

export default consolePage<{ id: string }>("manage the catalog", async ({ context, actor, params }) => {
  const source = await getSource(context, actor, params.id);
  const initial = await editableSettings(context, actor, source.id);
  return (
    <>
      <PageHeader
        back={{ label: source.name, href: sourcePath(source.id) }}
        title={`Edit ${source.name}`}
        description="Its pins stay: a tool that differs under the new settings is quarantined."
        actions={!source.managed && <RemoveSource source={source} remove={removeSourceAction} />}
      />
      {source.managed ? (
        <Notice>This source is managed in the configuration file. Change it there.</Notice>
      ) : (
        <Card className="max-w-3xl">
          <EditSource
            source={source}
            presets={presetOptions()}
            initial={initial}
            actions={{
              edit: editSourceAction,
              test: testConnectionAction,
              readDocument: readApiDocumentAction,
            }}
          />
        </Card>
      )}
    </>
  );
});
