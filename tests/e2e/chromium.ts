import { existsSync } from 'node:fs';
import { chromium } from '@playwright/test';
import { findProgram } from '../support/find-program';

/** The setting, else one on PATH, else Playwright's own. */
export const chromiumPath =
  process.env.CHROMIUM_PATH ||
  findProgram('chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable') ||
  [chromium.executablePath()].find(existsSync);
