import {
  Bell,
  Blocks,
  Bot,
  Cpu,
  EyeOff,
  Gauge,
  Inbox,
  LayoutDashboard,
  ListTree,
  type LucideIcon,
  MessagesSquare,
  Scale,
  ScrollText,
  ShieldAlert,
  TrendingUp,
  UserCog,
  UsersRound,
} from "lucide-react";
import { may, type Permission, type Role } from "@/lib/core/actor";

export interface Screen {
  label: string;
  href: string;
  icon: LucideIcon;
  /** Pressed after `g`. */
  key: string;
  permission?: Permission;
  opensGroup?: boolean;
}

/** What is going on, its trends, the set-up, and administration. */
const groups: Screen[][] = [
  [
    { label: "Overview", href: "/overview", icon: LayoutDashboard, key: "o" },
    { label: "Approvals", href: "/approvals", icon: Inbox, key: "i" },
    { label: "Traces", href: "/traces", icon: ListTree, key: "t" },
    { label: "Findings", href: "/findings", icon: ShieldAlert, key: "f" },
  ],
  [
    { label: "Growth", href: "/growth", icon: TrendingUp, key: "w" },
    { label: "Fatigue", href: "/fatigue", icon: Gauge, key: "z" },
  ],
  [
    { label: "Catalog", href: "/catalog", icon: Blocks, key: "c", permission: "see the catalog" },
    { label: "Models", href: "/models", icon: Cpu, key: "d", permission: "see the catalog" },
    { label: "Policy", href: "/policy", icon: Scale, key: "p", permission: "see the policy" },
    { label: "Masking", href: "/masking", icon: EyeOff, key: "m", permission: "see the policy" },
    { label: "Agents", href: "/agents", icon: Bot, key: "a" },
    { label: "Teams", href: "/teams", icon: UsersRound, key: "e", permission: "see every agent" },
    { label: "Playground", href: "/playground", icon: MessagesSquare, key: "y", permission: "try tools" },
  ],
  [
    { label: "Audit log", href: "/audit", icon: ScrollText, key: "l", permission: "see the audit log" },
    {
      label: "Notifications",
      href: "/notifications",
      icon: Bell,
      key: "n",
      permission: "manage notifications",
    },
    { label: "Users", href: "/users", icon: UserCog, key: "u", permission: "see users" },
  ],
];

export function screensFor(role: Role): Screen[] {
  return groups.flatMap((group) =>
    group
      .filter(({ permission }) => !permission || may({ role }, permission))
      .map((screen, position) => ({ ...screen, opensGroup: position === 0 })),
  );
}
