import type { Reading } from '../agents/reading.ts';
import type { AgentProcess } from './agent-process.ts';
import { lookupOf, writerOf } from './transcripts/locate.ts';

const RULE = 'status-file';

/** Cline looks idle once a long reply has scrolled its spinner away. Its session's file still says that it runs. */
export function withStatus(reading: Reading, agent: AgentProcess): Reading {
  const { transcript } = agent.profile;
  const looksAtRest = reading.rule === 'empty-box' || reading.rule === 'text-in-box';
  if (!looksAtRest || !transcript?.isBusy?.(lookupOf(writerOf(agent)))) return reading;
  return { ...reading, state: 'busy', rule: RULE, signs: [] };
}

/** Such a reading can go out of date while the screen stays the same. */
export function isBusyByStatus({ rule }: Reading): boolean {
  return rule === RULE;
}
