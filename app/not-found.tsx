import { Doorstep } from "@/components/shell/doorstep";
import { ButtonLink } from "@/components/ui/button";

export const metadata = { title: "Not found" };

export default function NotFound() {
  return (
    <Doorstep title="Not found" description="There is no page at this address.">
      <ButtonLink href="/" className="w-full">
        Open the console
      </ButtonLink>
    </Doorstep>
  );
}
