import type { ReactNode } from "react";
import { FreshTokenProvider } from "@/components/agents/fresh-token";

export default function AgentsLayout({ children }: { children: ReactNode }) {
  return <FreshTokenProvider>{children}</FreshTokenProvider>;
}
