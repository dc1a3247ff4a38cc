import { parseRecord } from '../../agents/transcripts/store.ts';
import type { PastTurn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { logAt } from '../transcripts/log.ts';
import { lastTurnOf, recordedOf } from './last-turn.ts';
import { RecordedTurn } from './recorded.ts';
import { recordedEnd } from './recorded-end.ts';

/** The deck waits while this much is parsed. */
const MAX_CHARACTERS = 2_000_000;

/** The turns at the end of an agent's transcript, oldest first. None if no transcript is certainly its own. */
export function recordedExchanges(agent: Observation): PastTurn[] {
  const recorded = recordedOf(agent);
  if (!recorded?.turn) return [];
  const { format, path } = recorded;
  const records: unknown[] = [];
  let characters = 0;
  for (const line of logAt(format, path).backwards()) {
    records.push(parseRecord(line));
    characters += line.length;
    if (characters > MAX_CHARACTERS) break;
  }

  const turns: RecordedTurn[] = [];
  let isReplaying = false;
  for (const record of records.reverse()) {
    isReplaying = format.replays?.(record) ?? isReplaying;
    const [entry, mark] = [format.read(record), format.mark?.(record)];
    if (isReplaying || !(entry || mark) || turns.at(-1)?.add(entry, mark)) continue;
    const turn = new RecordedTurn(format);
    turn.add(entry, mark);
    turns.push(turn);
  }
  // A turn of many tool calls can be longer than all that was read.
  if (!turns.at(-1)?.prompt) turns.push(recorded.turn);

  return turns.flatMap((turn): PastTurn[] => {
    const { prompt } = turn;
    if (!prompt || turn.isRewound) return [];
    // Only the screen tells whether the last one still runs.
    const isOpen = turn === turns.at(-1) && (!turn.end || turn.awaitsSubagents);
    const end = isOpen ? lastTurnOf(agent).turn : recordedEnd(format, turn, undefined);
    const { outcome = null, detail = null, answer = null } = end ?? {};
    const at = prompt.at ?? turn.lastAt ?? null;
    const id = `turn ${at} ${prompt.text.slice(0, 40)}`;
    return [{ id, at, text: prompt.text, outcome, detail, answer }];
  });
}
