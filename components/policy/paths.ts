import { isBuiltIn } from "@/lib/policy/coding/rules";

export const rulePath = (name: string) =>
  isBuiltIn({ name }) ? `/policy#${name}` : `/policy/rules/${encodeURIComponent(name)}`;
export const versionPath = (version: number) => `/policy/versions/${version}`;
