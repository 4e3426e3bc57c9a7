import { defineConfig } from '@playwright/test';
import config from './playwright.config.js';

export default defineConfig(config, {
  testMatch: 'journey.spec.ts',
  projects: ['dev', 'start'].map((inngestMode) => ({ name: `inngest ${inngestMode}`, use: { inngestMode } })),
});
