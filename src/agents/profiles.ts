import type { Profile } from './profile.ts';
import { claude } from './profiles/claude.ts';
import { codex } from './profiles/codex.ts';
import { cursor } from './profiles/cursor.ts';
import { grok } from './profiles/grok.ts';

export const PROFILES: readonly Profile[] = [claude, codex, grok, cursor];

export function profileOf(kind: string | null): Profile | undefined {
  return PROFILES.find((profile) => profile.kind === kind);
}
