#!/usr/bin/env node
import { createRequire } from 'node:module';

// The bundle of main.ts. scripts/bundle.ts says why it is CommonJS.
createRequire(import.meta.url)('./cli.cjs');
