import type { EvidenceEvent } from '../message/events.ts';
import { failureAfterEcho } from '../message/evidence/screen/failure.ts';
import type { AgentScreen } from '../message/evidence/source.ts';
import type { Sender } from './sender.ts';

/** Later than this, a failure on the screen may be that of a person's equal text. */
export const FAILURE_WINDOW_MS = 600_000;

/** Finds out whether no turn came of the last message that was typed into an agent, though it was delivered. */
export function failureEvents(
  { clock, panes, store }: Sender,
  key: string,
  screen: AgentScreen | undefined,
): [string, EvidenceEvent][] {
  const [last] = store.messages.lastTyped(key, 1);
  if (last?.progress.status !== 'delivered') return [];
  const { outcome, evidence, copy } = last.progress;
  if (outcome !== 'unknown' || evidence.kind === 'read') return [];
  const at = clock.now();
  const isRecent = screen !== undefined && at - evidence.at < FAILURE_WINDOW_MS;
  const recorded = copy?.record ? panes.transcripts.failureAfter(last.kind, copy.record) : undefined;
  const detail =
    recorded ?? (isRecent ? failureAfterEcho(store.messages.text(last.typedText), screen)?.words : undefined);
  return detail === undefined ? [] : [[last.id, { type: 'turn-failed', at, detail }]];
}
