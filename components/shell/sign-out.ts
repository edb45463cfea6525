import { signOut } from "next-auth/react";
import { toast } from "sonner";

/** Loads the sign-in page afresh, so that nothing of the console stays in the tab's memory. */
export async function signOutAndLeave(): Promise<void> {
  try {
    await signOut({ redirect: false });
    window.location.assign("/sign-in");
  } catch {
    toast.error("Gatehouse did not answer, so you are still signed in.");
  }
}
