/** @type {import("next").NextConfig} */
export default {
  // Left external, these are reached through symbolic links in .next, which `npm pack` drops.
  transpilePackages: ["pg", "@prisma/client"],
  // Without this, a lockfile in a folder above the checkout would be taken for the project's.
  turbopack: { root: import.meta.dirname },
  // `npm test` checks types. A build need not do it again.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  poweredByHeader: false,
  devIndicators: false,
  // In development, Next would print each URL and the input of each action, passwords included.
  logging: false,
  agentRules: false,
  experimental: {
    // Lets a page answer 403 with `forbidden()`.
    authInterrupts: true,
    // Loading every page at start costs most of a second, while agents are already calling.
    preloadEntriesOnStart: false,
    // For an uploaded API document. lib/runtime/form-size.ts holds every other form to 1 MB.
    serverActions: { bodySizeLimit: "34mb" },
    proxyClientMaxBodySize: "34mb",
  },
};
