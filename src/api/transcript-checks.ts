import type { Survey } from '../fleet/fleet.ts';
import { unknownFormOf } from '../fleet/transcripts/unknown-form.ts';
import type { Context } from '../machines/context.ts';
import { systemClock } from '../system/time.ts';
import type { ApiContext } from './context.ts';

const TRANSCRIPT_CHECK_MS = 60_000;

/** Looks at the transcript of one agent at rest, so that a sweep stays short, and at each about once a minute. */
export function checkTranscripts(context: ApiContext, { agents, observations }: Survey): void {
  const { transcriptChecks: checks } = context;
  const tick = systemClock.tick();
  for (const key of checks.keys()) if (!observations.has(key)) checks.delete(key);
  const agent = agents.find(
    ({ key, state }) => state === 'idle' && tick - (checks.get(key)?.tick ?? -Infinity) > TRANSCRIPT_CHECK_MS,
  );
  const observation = agent && observations.get(agent.key);
  if (!observation) return;
  const words = unknownFormOf(observation, unprovenText(context, agent.key));
  checks.set(agent.key, { tick, detail: words && `${agent.name}: ${words}` });
}

/** An agent's last message, if only its echo proved it. No record is expected of a slash command. */
export function unprovenText({ ledger: { messages } }: Context, key: string): string | undefined {
  const [last] = messages.lastTyped(key, 1);
  const wasEchoed = last?.progress.status === 'delivered' && last.progress.evidence.kind === 'echo';
  return wasEchoed && !last.options.slash ? messages.text(last.typedText) : undefined;
}
