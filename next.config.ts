import type { NextConfig } from 'next';

const config: NextConfig = {
  poweredByHeader: false,
  serverExternalPackages: ['fs-native-extensions', 'inngest', 'undici', '@prisma/adapter-pg'],
  outputFileTracingIncludes: { '/*': ['./prisma/migrations/**'] },
  // npm test checks types, so that npm start need not.
  typescript: { ignoreBuildErrors: true },
};

export default config;
