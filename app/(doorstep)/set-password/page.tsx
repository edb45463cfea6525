import { SetPasswordForm } from "@/components/sign-in/set-password-form";
import { describeLinkAction, setPasswordAction } from "../actions";

export const metadata = { title: "Choose a password" };

export default function SetPasswordPage() {
  return <SetPasswordForm describeLink={describeLinkAction} setPassword={setPasswordAction} />;
}
