import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { grok } from './grok.ts';
import { opencode } from './opencode.ts';
import { pi } from './pi.ts';
import { qwen } from './qwen.ts';
import type { HeavySetUp } from './set-up.ts';

export const HEAVY_SET_UPS: HeavySetUp[] = [claude, codex, grok, copilot, gemini, opencode, pi, qwen].flat();
