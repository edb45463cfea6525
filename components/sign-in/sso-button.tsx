"use client";

import { signIn } from "next-auth/react";
import { useState } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { signInPath } from "@/lib/auth/return-path";

export function SsoButton({
  siteUrl,
  returnTo,
  ...props
}: ButtonProps & { siteUrl: string; returnTo: string }) {
  const [pending, setPending] = useState(false);

  function leave() {
    // The provider sends people back to the public URL, so the cookies that it is checked by must be set there.
    if (window.location.origin !== siteUrl) return window.location.assign(siteUrl + signInPath(returnTo));
    setPending(true);
    void signIn("sso", { callbackUrl: returnTo }).finally(() => setPending(false));
  }

  return <Button {...props} pending={pending} onClick={leave} />;
}
