import { LoaderCircle } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { Doorstep } from "@/components/shell/doorstep";
import type { Action } from "@/components/ui/action-result";
import { Button, ButtonLink } from "@/components/ui/button";
import { useAction } from "@/components/ui/use-action";

export type DescribeLink = Action<{ email: string | null }>;

interface LinkCheckProps {
  describeLink: DescribeLink;
  /** How to get a new link. */
  advice: string;
  children(link: { token: string; email: string | null }): ReactNode;
}

/** Reads a one-time link's token from the URL's fragment, and shows `children` if the link is still good. */
export function LinkCheck({ describeLink, advice, children }: LinkCheckProps) {
  const [token, setToken] = useState("");
  const [account, setAccount] = useState<{ email: string | null }>();
  const { run, error, errorCode } = useAction(describeLink, {
    onSuccess: setAccount,
    onError: () => setAccount(undefined),
  });

  const check = useEffectEvent(() => {
    const found = window.location.hash.slice(1);
    setToken(found);
    run({ token: found });
  });

  useEffect(() => {
    check();
    window.addEventListener("hashchange", check);
    return () => window.removeEventListener("hashchange", check);
  }, []);

  if (account) return children({ token, ...account });
  if (!error) {
    return (
      <main className="flex justify-center pt-[30dvh]">
        <LoaderCircle role="img" aria-label="Checking the link" className="animate-spin text-muted" />
      </main>
    );
  }
  if (errorCode === "GATE_UNAVAILABLE") {
    return (
      <Doorstep title="The link could not be checked" description={error}>
        <Button className="w-full" onClick={() => run({ token })}>
          Try again
        </Button>
      </Doorstep>
    );
  }
  return (
    <Doorstep title="This link does not work" description={`${error} ${advice}`}>
      <ButtonLink href="/sign-in" className="w-full">
        Go to sign-in
      </ButtonLink>
    </Doorstep>
  );
}
