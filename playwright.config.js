import { defineConfig } from '@playwright/test';
import { chromiumPath } from './tests/e2e/chromium';

if (!chromiumPath) {
  const advice = 'No Chromium was found. Put it on PATH, set CHROMIUM_PATH, or run: npx playwright install chromium';
  if (process.env.CI) throw new Error(advice);
  if (!process.env.TEST_WORKER_INDEX)
    console.warn(`\n${'!'.repeat(80)}\nTHE BROWSER TESTS ARE SKIPPED.\n${advice}\n${'!'.repeat(80)}\n`);
}

export default defineConfig({
  testDir: 'tests/e2e',
  // Each worker has one Relevo, on which each test has an account of its own.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    launchOptions: { executablePath: chromiumPath },
    locale: 'en-US',
    timezoneId: 'UTC',
    permissions: ['clipboard-read', 'clipboard-write'],
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
  },
});
