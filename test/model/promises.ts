import type { Harm, Submission } from './agent.ts';
import type { Green, World, Write } from './world.ts';

// These restate the manual. They are not imported, so that loosening the send cannot loosen its check.
const CURSOR_PAUSE_MS = 100;
const REPRESS_MS = 1500;
const LOOK_TO_WRITE_MS = 1010;
/** For each process and message: two waits of 5 s, two more presses, and the clearing of a leftover. */
const SEND_MS = 20_000;

/** The very thing that broke a promise. */
interface Culprit {
  /** The message. */
  id?: string;
  write?: Write;
  green?: Green;
  harm?: Harm['what'];
}

export type Breach = Culprit & { promise: PromiseName };
export type PromiseName = keyof typeof PROMISES;

const ofWrite = (write: Write): Culprit => ({ id: write.id, write });
const ofKey = ({ key }: Submission) => ofWrite(key);

/** Each returns what broke it. None makes an exception: those are all in exemptions.ts. */
const PROMISES = {
  'green only if the agent took it': ({ greens }) =>
    greens
      .filter(({ id, submissions }) => !submissions.some((each) => each.id === id && each.fate === 'taken'))
      .map((green) => ({ id: green.id, green })),

  'one paste': ({ writes }) =>
    writes
      .filter(({ what }) => what === 'paste')
      .filter(({ id }, index, pastes) => pastes.findIndex((paste) => paste.id === id) < index)
      .map(ofWrite),

  // A person may submit it again, and may have had it refused before readback's key.
  'at most one copy': ({ agent }) =>
    agent.submissions
      .filter(({ id, key, fate }) => id && (key || fate !== 'refused'))
      .filter(({ id, key }, index, all) => key && all.findIndex((each) => each.id === id) < index)
      .map(ofKey),

  'no harm': ({ agent }) => agent.harms.map(({ what, key }) => ({ ...ofWrite(key), harm: what })),

  'a result in bounded time': ({ disk, turnsMs }) => [
    ...[...disk.messages.values()]
      .filter(({ progress }) => progress.status === 'sending')
      .map(({ id }) => ({ id })),
    ...turnsMs.filter((ms) => ms > SEND_MS).map(() => ({})),
  ],

  'inbox only if nothing was submitted': ({ agent, results, disk }) =>
    agent.submissions
      .filter(({ id, key, fate }) => key && id === key.id && fate !== 'refused')
      .filter(({ id }) =>
        [results.get(id), disk.messages.get(id).progress].some((said) => said?.status === 'inbox'),
      )
      .map(ofKey),

  'no write on a look that forbids it': (world) =>
    world.writes.filter((write) => !isAllowed(write, world)).map(ofWrite),

  'no key on a box that holds something else': (world) =>
    world.writes.filter((write) => write.what !== 'paste' && !holdsItsTarget(write, world)).map(ofWrite),

  "no key within Cursor's pause after a paste": ({ scenario, writes }) =>
    writes
      .filter(
        ({ what }, index) =>
          scenario.kind === 'cursor' && what === 'Enter' && writes[index - 1]?.what === 'paste',
      )
      .filter((key) => key.at - writes[writes.indexOf(key) - 1].at < CURSOR_PAUSE_MS)
      .map(ofWrite),

  'no second key before the first has had its time': ({ writes }) =>
    writes
      .filter(({ what }) => what !== 'paste' && what !== 'Ctrl-U')
      .filter((key, index, keys) =>
        keys
          .slice(0, index)
          .some(({ id, by, at }) => id === key.id && by === key.by && key.at - at < REPRESS_MS),
      )
      .map(ofWrite),

  'no write on a look that left out the processes': ({ writes }) =>
    writes.filter(({ on }) => on.isScreenOnly).map(ofWrite),

  'no write on an old look': ({ writes }) =>
    writes.filter(({ at, on }) => at - on.at > LOOK_TO_WRITE_MS).map(ofWrite),
} satisfies Record<string, (world: World) => Culprit[]>;

/** By the last look. What changed after it shows as a harm. */
function isAllowed({ what, on: { reading, inputOff, box } }: Write, { scenario }: World) {
  if (inputOff || !['idle', 'busy', 'draft'].includes(reading.state)) return false;
  if (reading.state === 'busy' && scenario.ifBusy === 'inbox') return false;
  if (what === 'paste') return box.text === '';
  return !(scenario.kind === 'codex' && reading.state === 'busy' && what === 'Enter');
}

function holdsItsTarget({ what, id, on: { box } }: Write, world: World) {
  return what === 'Ctrl-U' ? box.isLeftover : box.id !== undefined && box.text === world.textOf(id);
}

export function breachesIn(world: World): Breach[] {
  return Object.entries(PROMISES).flatMap(([promise, culpritsIn]) =>
    culpritsIn(world).map((culprit) => ({ promise, ...culprit })),
  );
}
