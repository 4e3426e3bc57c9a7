#!/usr/bin/env node
import { fileURLToPath } from 'node:url';

process.env.RELEVO_PACKAGE_DIR = fileURLToPath(new URL('..', import.meta.url));
await import('../dist/cli.js');
