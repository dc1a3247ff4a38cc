import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { grok } from './grok.ts';
import type { HeavySetUp } from './set-up.ts';

export const HEAVY_SET_UPS: HeavySetUp[] = [...claude, ...codex, ...grok, ...copilot];
