// Report-backs on the model of work: `api` is the manager, so every mishap befalls it or the courier.
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import type { Message } from '../../../src/delivery/message.ts';
import { outcomeOf } from '../../../src/delivery/progress.ts';
import { noteBrief } from '../../../src/machines/local/managers.ts';
import * as reportBacks from '../../../src/plans/report-backs.ts';
import type { Agent } from './agent.ts';
import { Machine, replace } from './machine.ts';
import type { PlayName } from './plays.ts';
import { SOCKET } from './process.ts';
import { anyScenario, befalls, type Job, type Mishap, night } from './scenario.ts';
import { World } from './world.ts';

interface Handout {
  /** What each worker makes of its brief, and of its follow-ups. */
  workers: PlayName[][];
  /** What the manager makes of its first report-back. */
  reaction: PlayName[];
  recover: boolean;
  mishaps: Mishap[];
}

const FAULTS = ['meets a 529', 'is logged out', 'says nothing'] as const;
const OTHERS = [
  'answers',
  'asks permission',
  'starts a subagent',
  'takes up failed work',
  'crashes',
] as const;
const anyHandout: fc.Arbitrary<Handout> = fc.record({
  workers: fc.array(fc.array(fc.constantFrom(...FAULTS, ...OTHERS), { maxLength: 2 }), {
    minLength: 1,
    maxLength: 3,
  }),
  reaction: fc.array(fc.constantFrom('answers', 'answers', ...FAULTS), { maxLength: 1 }),
  recover: fc.boolean(),
  mishaps: anyScenario.map(({ mishaps }) => mishaps.filter(({ what }) => what !== 'cancel')),
});

/** The first job is the manager's own. Each of the others is a brief that it sends in that turn. */
class ManagedWorld extends World {
  readonly broken = new Set<string>();
  readonly #handout: Handout;
  readonly #reports = new Map<string, object>();
  readonly #pasted = new Set<string>();

  constructor(handout: Handout, ledger: World['ledger']) {
    const { workers, recover, mishaps } = handout;
    const briefs = workers.map((plays, index) => ({ plays, recover, to: `w${index}` }) as never as Job);
    super(night([{ plays: [], recover }, ...briefs], {}, ...mishaps), ledger);
    this.#handout = handout;
    const unjudged = () => {};
    Object.assign(this.referee, { atKey: unjudged, atAlarm: unjudged });
    Object.assign(this.referee, {
      breach: (promise: string) => this.broken.add(promise),
      atPaste: (message: Message, agent: Agent) => this.#atPaste(message, agent),
      atRound: () => this.#atRound(),
      atEnd: () => this.#atEnd(),
    });
    const push = this.jobs.push.bind(this.jobs);
    this.jobs.push = (job) => {
      if (this.jobs.length > 0) this.#link(job.id);
      return push(job);
    };
  }

  /** A report-back is played as a job of its own. */
  override jobOf(message: Message) {
    const id = message.options.continues ?? message.id;
    const plays = this.#reports.size === 0 ? this.#handout.reaction : [];
    if (!super.jobOf(message) && !this.#reports.has(id)) this.#reports.set(id, { plays, turns: [] });
    return super.jobOf(message) ?? (this.#reports.get(id) as never);
  }

  #link(id: string) {
    const [{ id: own, agent }] = this.jobs;
    const place = { agent: agent.key, recipient: 'api', socket: SOCKET, pane: '%api', kind: 'api', cwd: '/' };
    const round = { turn: own, first: own, round: 1, waiting: [own], recover: this.#handout.recover };
    this.ledger.db.transaction(() => noteBrief(this.ledger.messages, id, { ...place, ...round }));
  }

  /** What the manager's model has been told of a brief, oldest first. A follow-up may carry a report again. */
  #heard(id: string) {
    return this.jobs[0].agent.turns
      .filter(({ text }) => text.startsWith('Report-back'))
      .flatMap(
        ({ text }) => new RegExp(`^\\w+ (answered|gave NO ANSWER).* ${id} `, 'm').exec(text)?.[1] ?? [],
      );
  }

  #atPaste({ id }: Message, agent: Agent) {
    if (this.#pasted.has(id)) this.broken.add('each message is typed once');
    if (agent.box || agent.hasDialog) this.broken.add('nothing is typed over a draft or a dialog');
    this.#pasted.add(id);
  }

  #atRound() {
    const [own, ...briefs] = this.jobs;
    for (const { id, turns } of briefs) {
      const ends = turns.flatMap((turn) => turn.ends).map(({ outcome }) => outcome === 'answered');
      const told = this.#heard(id).map((news) => news === 'answered');
      const count = (all: boolean[], value: boolean) => all.filter((each) => each === value).length;
      if ([true, false].some((value) => count(told, value) > count(ends, value)))
        this.broken.add('an end is told once, and only if it happened');
    }
    if (!own || outcomeOf(this.ledger.messages.get(own.id).progress) !== 'answered') return;
    const hasReacted = (id: string) =>
      own.agent.turns.some(({ text, ending }) => text.includes(id) && ending?.outcome === 'answered');
    if (!briefs.every(({ id }) => this.#heard(id).length > 0 && hasReacted(id)))
      this.broken.add('a manager is answered only once it has answered its report-backs');
  }

  #atEnd() {
    const [own, ...briefs] = this.jobs;
    const outcome = outcomeOf(this.ledger.messages.get(own.id).progress);
    const isUnhindered = own.agent.turns.every(({ ending }) => ending?.outcome === 'answered');
    if (outcome !== 'answered' && outcome !== 'interrupted' && this.notices.length === 0)
      this.broken.add('a manager is answered, or a person is told');
    if (!isUnhindered || own.agent.exitedAt || own.turns.length === 0) return;
    for (const { id, turns } of briefs) {
      const news = turns.at(-1)?.ending?.outcome === 'answered' ? 'answered' : 'gave NO ANSWER';
      if (this.#heard(id).at(-1) !== news) this.broken.add('a manager hears how each brief ended');
    }
  }
}

const machine = new Machine();
afterAll(() => machine.close());

function play(handout: Handout) {
  const world = new ManagedWorld(handout, machine.ledger);
  return machine.host(world, () => world.run());
}

async function expectPromisesKept(handout: Handout) {
  const { broken, story } = await play(handout);
  expect([...broken], story.join('\n')).toEqual([]);
}

test('whatever befalls a manager, its workers or the courier, each end is reported once', async () => {
  const { MODEL_SEED = 1, MODEL_RUNS = 6 } = process.env;
  const settings = { seed: Number(MODEL_SEED), numRuns: Number(MODEL_RUNS), endOnFailure: true };
  await fc.assert(fc.asyncProperty(anyHandout, expectPromisesKept), settings);
}, 0);

test.each([
  ['the wait for delegates', { delegationOf: () => undefined }],
  ['report-backs', { writeReportBacks() {} }],
])('the check fails without %s', async (_, fields) => {
  const mishaps = [befalls('courier dies', 'end', 500, 3000, 2)];
  const handout = {
    workers: [['asks permission'], ['is logged out']],
    reaction: [],
    recover: false,
    mishaps,
  };
  await expectPromisesKept(handout as Handout);
  const undo = replace(reportBacks, fields);
  expect((await play(handout as Handout).finally(undo)).broken).not.toEqual(new Set());
});
