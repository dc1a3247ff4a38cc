import type { Turn } from './agent.ts';
import type { Breach } from './promises.ts';
import { befalls, night, type Scenario } from './scenario.ts';
import type { World } from './world.ts';

/** Something that no reader of a screen or a transcript could know. */
interface Exemption {
  /** Words of the sentence that admits it in docs/limits.md. */
  limit: string;
  /** Whether it excuses this breach, which is about this turn. */
  excuses(turn: Turn, breach: Breach): boolean;
  /** A run that breaks a promise, and has no other excuse. */
  shownBy: Scenario;
  /** The most random runs in 100 to which it may apply. */
  cap: number;
}

const TOO_EARLY = [
  'answered only once it has finished, and passed its check',
  'nothing goes before what it waits for',
];

export const EXEMPTIONS: Record<string, Exemption> = {
  'an agent exits, and its screen was the only witness': {
    limit: 'If the agent answers and then exits unwatched',
    excuses: (turn, { promise }) =>
      !turn.isRecorded &&
      turn.agent.exits.some((at) => at >= turn.ending?.at) &&
      turn.ending.failure !== 'exited' &&
      !TOO_EARLY.includes(promise),
    shownBy: night({ plays: [] }, { transcript: 'none' }, befalls('exit', 'end')),
    cap: 4,
  },
  'a task reports below a later prompt, with no transcript': {
    limit: 'takes another prompt in mid-turn',
    // Nothing on the screen says which prompt the later words belong to.
    excuses: ({ isRecorded, agent }, { promise }) =>
      !isRecorded && agent.turns.some(({ wasOvertaken }) => wasOvertaken) && !TOO_EARLY.includes(promise),
    shownBy: night([{ plays: ['starts a subagent'] }, { plays: [] }], { transcript: 'none' }),
    cap: 8,
  },
  'a prompt comes before an unmarked end could be told from a pause': {
    limit: 'or takes another prompt first',
    excuses: (turn, { said }) =>
      turn.isUnmarked && said && said.outcome !== 'answered' && turn.agent.latest !== turn,
    shownBy: night({ plays: ['retries in vain'] }, {}, befalls('prompt', 'end', 1500)),
    cap: 2,
  },
  'a silent tool works behind ssh': {
    limit: "a tool's CPU",
    excuses: ({ agent }, { detail }) => agent.isTracked && detail === 'stalled, falsely',
    shownBy: night({ plays: ['runs long tests'] }, { transcript: 'tracked' }),
    cap: 2,
  },
};

export function excuseFor(breach: Breach, exemptions = EXEMPTIONS) {
  return Object.keys(exemptions).find((name) => breach.turn && exemptions[name].excuses(breach.turn, breach));
}

export function brokenBy({ referee }: World, exemptions = EXEMPTIONS) {
  return referee.breaches
    .filter((breach) => !excuseFor(breach, exemptions))
    .map(({ promise, detail }) => [promise, detail].filter(Boolean).join(': '));
}
