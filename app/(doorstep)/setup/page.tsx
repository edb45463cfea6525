import { SetupForm } from "@/components/sign-in/setup-form";
import { createFirstAdminAction, describeLinkAction } from "../actions";

export const metadata = { title: "Set up" };

export default function SetupPage() {
  return <SetupForm describeLink={describeLinkAction} createFirstAdmin={createFirstAdminAction} />;
}
