import { Refusal } from '../errors.ts';
import type { Agent } from '../fleet/agent.ts';
import { agentsOrRefuse } from '../fleet/fleet.ts';
import type { Sighting } from '../fleet/sighting.ts';
import { resolveTarget } from '../fleet/targets.ts';
import { hostOf, mayNameHost } from '../hosts/address.ts';
import { stripControls } from '../screen/plain.ts';
import { rowsAfterEcho, rowsAfterMark, textOf } from './answer/screen.ts';
import { answerIn, conversationOf } from './answer/transcript.ts';
import type { Core } from './core.ts';
import { survey } from './survey.ts';

/** A conversation that takes up this share of the pane is more than a greeting. */
const FULL_SCREEN = 0.6;

export interface Reply {
  text: string;
  /** From the screen, it is wrapped as the pane wrapped it, and may have lost its start. */
  source: 'transcript' | 'screen';
}

/** An agent and its screen, as plain text. */
export async function peek(core: Core, target: string): Promise<{ agent: Agent; screen: string }> {
  if (mayNameHost(core.config, target)) {
    const { hostOfTarget, peekOn } = await import('../hosts/agents.ts');
    const host = await hostOfTarget(core, target);
    if (host) return peekOn(core, host, target);
  }
  const seen = await survey(core);
  const agent = resolveTarget(target, agentsOrRefuse(seen));
  const frame = seen.sightings.get(agent.key)?.frame;
  if (!frame) throw new Refusal('exited', `${agent.name} has exited, so it has no screen to show.`);
  return { agent, screen: stripControls(frame.ansi).replace(/ +$/gm, '').trimEnd() };
}

/** The agent's last answer, as plain text. Null where it has given none, or has exited. */
export async function lastReply(core: Core, agent: Pick<Agent, 'key' | 'pane'>): Promise<Reply | null> {
  const host = hostOf(agent.key);
  if (host) return (await import('../hosts/agents.ts')).replyOn(core, host, agent.key);
  const sighting = await core.fleet.look(agent);
  if (!sighting) return null;
  const conversation = conversationOf(sighting);
  const text = stripControls(
    conversation
      ? answerIn(conversation, sighting.profile.transcript?.chunked)
      : answerOnScreen(core, sighting),
  );
  return text.trim() ? { text, source: conversation ? 'transcript' : 'screen' } : null;
}

function answerOnScreen({ ledger: { messages } }: Core, { key, profile, reading, frame }: Sighting): string {
  const { history } = reading;
  const [typed] = messages.lastTyped(key, 1);
  const belowOurs = typed && rowsAfterEcho(history, messages.text(typed.wire));
  const isOursLast = belowOurs?.length && belowOurs.every(({ opens }) => opens !== 'user');
  // Where only a shade tells an echo from an answer, and there is none, the last entry after ours is the answer.
  const lastEntry = profile.history.shaded
    ? (belowOurs?.findLastIndex(({ opens }) => opens !== null) ?? -1)
    : -1;
  if (belowOurs?.[lastEntry]?.opens === 'user') return textOf(belowOurs.slice(lastEntry));
  const rows = isOursLast || profile.history.user === null ? belowOurs : rowsAfterMark(history);
  if (rows) return textOf(rows);
  // With no echo in view, the answer has pushed it off the screen, or nothing was ever asked.
  return typed || history.length >= (frame.pane.height ?? Infinity) * FULL_SCREEN ? textOf(history) : '';
}
