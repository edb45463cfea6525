import { consolePage } from "@/app/_console/console-page";
import { ManagedBadge } from "@/components/catalog/labels";
import { MaskingHeader } from "@/components/masking/masking-header";
import { SampleTester } from "@/components/masking/sample-tester";
import { SettingsSections } from "@/components/masking/settings-sections";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/section";
import { may } from "@/lib/core/actor";
import { viewMasking, viewMaskingToEdit } from "@/lib/masking/admin/views";
import { editMaskingAction, trySampleAction } from "./actions";

export const metadata = { title: "Masking" };

export default consolePage("see the policy", async ({ context, actor }) => {
  const own = may(actor, "manage the policy") ? await viewMaskingToEdit(context, actor) : undefined;
  const view = own?.view ?? (await viewMasking(context, actor));
  const { version, managed } = view;
  const editable =
    own && !managed
      ? { settings: own.settings, editing: { action: editMaskingAction, version, names: own.names } }
      : undefined;
  return (
    <>
      <MaskingHeader current="Settings" status={managed && <ManagedBadge />} />
      {own && (
        <Section
          title="Try a sample"
          description="See what is found in it, and why. It is neither stored nor logged."
        >
          <SampleTester names={own.names} version={version} action={trySampleAction} />
        </Section>
      )}
      {managed && <Notice>These settings are managed in the configuration file. Change them there.</Notice>}
      <SettingsSections view={view} editable={editable} />
    </>
  );
});
