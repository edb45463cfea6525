import { Doorstep } from "@/components/shell/doorstep";
import { ButtonLink } from "@/components/ui/button";
import { refusals } from "@/lib/sso/refusals";

export const metadata = { title: "Not signed in" };

export default async function RefusedPage({ searchParams }: { searchParams: Promise<{ reason?: unknown }> }) {
  const { reason } = await searchParams;
  const refusal = Object.entries(refusals).find(([key]) => key === reason)?.[1] ?? refusals.provider;
  return <Doorstep {...refusal} footer={<ButtonLink href="/sign-in">Back to sign-in</ButtonLink>} />;
}
