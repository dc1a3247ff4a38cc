import type { World, Write } from './world.ts';

// These restate the manual. They are not imported, so that loosening the send cannot loosen its judge.
const REPRESS_MS = 1500;
const CURSOR_PAUSE_MS = 100;
const LOOK_TO_WRITE_MS = 1010;
/** For each process and message: two waits of 5 s, two more presses, and the clearing of a leftover. */
const SEND_MS = 20_000;

/** The agent read a key so late that the send had taken it for swallowed. No screen can tell the two apart. */
const readAKeyLate = ({ agent }: World) => agent.longestKeyWaitMs >= REPRESS_MS;

/** The box was too full to show the start of the text, and the end that it did show was the message's. */
const hidesDamage = ({ id, on: { reading, box } }: Write, world: World) =>
  reading.draftClipped && box.text !== world.textOf(id) && world.textOf(id).endsWith(reading.draft);

const hasOnlyScreen = ({ scenario }: World) => ['none', 'never-created'].includes(scenario.transcript);

/** With no transcript, the echo is all that there is. The refusal then shows as the outcome. */
const wasRefusedAfterItsGreen = (id: string, world: World) =>
  hasOnlyScreen(world) &&
  world.agent.refusals.some((each) => each && world.textOf(each) === world.textOf(id));

/** With no transcript, a hook's late words about one message can pass for the refusal of the next. */
const tookAnothersRefusal = (id: string, world: World) =>
  hasOnlyScreen(world) && world.agent.refusals.length > 0 && world.results.get(id).reason === 'refused';

/** A person's equal text was drawn or recorded only after the last look before our key. The model has that text. */
const wasOvertakenByItsEqual = (id: string, { agent, writes }: World) => {
  const since =
    writes.find((write) => write.id === id && write.what !== 'paste' && write.what !== 'Ctrl-U') ??
    writes.find((write) => write.id === id);
  return agent.personsEchoesAt.some((at) => at >= since.on.at - 4);
};

const hasEqualMessage = (id: string, world: World) =>
  world.writes.some((write) => write.id !== id && world.textOf(write.id) === world.textOf(id));

const wasGreenByItsEqual = (id: string | undefined, world: World) =>
  world.greens.some((green) => green.id === id) &&
  (wasOvertakenByItsEqual(id, world) || hasEqualMessage(id, world));

/** A hook put it back in the box, where it may have stood in for the lost paste of an equal message. */
const wasRefusedBeforeItsEqual = (id: string, world: World) =>
  wasRefusedAfterItsGreen(id, world) && hasEqualMessage(id, world);

const hasRepeats = (ids: string[]) => new Set(ids).size < ids.length;

const PROMISES: Record<string, (world: World) => boolean> = {
  // Equal texts cannot be told apart, so each copy that the model got vouches for one green.
  'green only if the agent took it': (world) =>
    world.greens
      .filter(({ id }) => !wasRefusedAfterItsGreen(id, world) && !wasOvertakenByItsEqual(id, world))
      .every(
        ({ text, copies }, index, greens) =>
          greens.slice(0, index + 1).filter((green) => green.text === text).length <= copies,
      ),

  'one paste': ({ writes }) => !hasRepeats(writes.filter(({ what }) => what === 'paste').map(({ id }) => id)),

  'at most one copy': (world) =>
    !hasRepeats(world.agent.submissions.filter((id) => !wasRefusedBeforeItsEqual(id, world))) ||
    (world.scenario.keepsSentText && readAKeyLate(world)),

  'a result in bounded time': ({ disk, turnsMs }) =>
    [...disk.messages.values()].every(({ progress }) => progress.status !== 'sending') &&
    turnsMs.every((ms) => ms <= SEND_MS),

  'inbox only if nothing was submitted': (world) =>
    readAKeyLate(world) ||
    world.agent.submissions.every(
      (id) =>
        world.results.get(id)?.status !== 'inbox' ||
        world.agent.refusals.includes(id) ||
        tookAnothersRefusal(id, world),
    ),

  'no write on a look that forbids it': (world) => world.writes.every((write) => isAllowed(write, world)),

  "no key within Cursor's pause after a paste": ({ scenario, writes }) =>
    scenario.kind !== 'cursor' ||
    writes.every(
      ({ what, at }, index) =>
        what !== 'Enter' ||
        writes[index - 1]?.what !== 'paste' ||
        at - writes[index - 1].at >= CURSOR_PAUSE_MS,
    ),

  'no write on a look that left out the processes': ({ writes }) =>
    writes.every(({ on }) => !on.isScreenOnly),
  'no write on an old look': ({ writes }) => writes.every(({ at, on }) => at - on.at <= LOOK_TO_WRITE_MS),
};

/** By the truth at the last look. What changes between that look and the key is beyond any sender. */
function isAllowed(write: Write, world: World) {
  const { what, id } = write;
  const { reading, inputOff, box } = write.on;
  const { scenario } = world;
  if (inputOff || !['idle', 'busy', 'draft'].includes(reading.state)) return false;
  if (reading.state === 'busy' && scenario.ifBusy === 'inbox') return false;
  if (what === 'paste') return box.text === '';
  // A copy that its equal turned green passes for a leftover. The green itself is judged above.
  if (what === 'Ctrl-U') return box.isLeftover || wasGreenByItsEqual(box.id, world);
  const cutsTurn = scenario.kind === 'codex' && reading.state === 'busy' && what === 'Enter';
  return ((box.id !== undefined && box.text === world.textOf(id)) || hidesDamage(write, world)) && !cutsTurn;
}

export function brokenBy(world: World) {
  return Object.keys(PROMISES).filter((promise) => !PROMISES[promise](world));
}
