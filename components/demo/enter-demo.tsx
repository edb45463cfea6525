"use client";

import { useEffect, useRef, useState } from "react";
import { Doorstep } from "@/components/shell/doorstep";
import { enter } from "@/components/sign-in/enter";

const INBOX = "/approvals";

/** Signs in with the token in the URL's fragment. Someone who is signed in already gets in with a used link too. */
export function EnterDemo({ signedIn }: { signedIn: boolean }) {
  const tried = useRef<string>(undefined);
  const [fault, setFault] = useState<string>();

  useEffect(() => {
    async function tryLink() {
      const link = window.location.hash.slice(1);
      if (tried.current === link) return;
      tried.current = link;

      const result = await enter({ link }, INBOX).catch(() => undefined);
      if (result?.ok) return;
      if (signedIn) window.location.replace(INBOX);
      else setFault(result?.message ?? "Gatehouse did not answer.");
    }
    tryLink();
    window.addEventListener("hashchange", tryLink);
    return () => window.removeEventListener("hashchange", tryLink);
  }, [signedIn]);

  return fault ? (
    <Doorstep title="This link does not work" description={`${fault} Restart the demo for a new one.`} />
  ) : (
    <Doorstep title="Opening the demo…" />
  );
}
