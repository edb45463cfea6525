export const rulePath = (name: string) => `/policy/rules/${encodeURIComponent(name)}`;
export const versionPath = (version: number) => `/policy/versions/${version}`;
