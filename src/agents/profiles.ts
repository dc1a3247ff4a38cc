import type { Profile } from './profile.ts';
import { claude } from './profiles/claude.ts';
import { codex } from './profiles/codex.ts';
import { copilot } from './profiles/copilot.ts';
import { cursor } from './profiles/cursor.ts';
import { gemini } from './profiles/gemini.ts';
import { grok } from './profiles/grok.ts';
import { opencode } from './profiles/opencode.ts';
import { pi } from './profiles/pi.ts';
import { qwen } from './profiles/qwen.ts';

export const PROFILES: readonly Profile[] = [
  claude,
  codex,
  grok,
  cursor,
  gemini,
  opencode,
  copilot,
  pi,
  qwen,
];

export const KINDS: string[] = PROFILES.map(({ kind }) => kind);

export function profileOf(kind: string | null): Profile | undefined {
  return PROFILES.find((profile) => profile.kind === kind);
}
