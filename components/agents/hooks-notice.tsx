import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";

/** Without it, adding the MCP server would look like all that a coding agent needs. */
export function HooksNotice() {
  return (
    <Notice title="Claude Code’s own tools need the hooks">
      Its shell, file and web tools pass the gate only once you{" "}
      <Link href="?tab=hardening" className="link">
        install the hooks
      </Link>
      . The set-up below connects this agent’s other tools.
    </Notice>
  );
}
