import type { Run, Write } from './simulate.ts';

// These restate the manual. They are not imported, so that loosening the send cannot loosen its judge.
const REPRESS_MS = 1500;
const LOOK_TO_WRITE_MS = 1010;
/** For each process: two waits of 5 s, two more presses, and the clearing of a leftover. */
const SEND_MS = 20_000;

/** The agent read a key so late that the send had taken it for swallowed. No screen can tell the two apart. */
export const readAKeyLate = ({ agent }: Run) => agent.longestKeyWaitMs >= REPRESS_MS;

/** The box was too full to show the start of the text, and the end that it did show was the message's. */
const hidesDamage = ({ on: { reading, box } }: Write, { scenario }: Run) =>
  reading.draftClipped && box.text !== scenario.text && scenario.text.endsWith(reading.draft);

export const pressedOnHiddenDamage = (run: Run) => run.writes.some((write) => hidesDamage(write, run));

export const PROMISES: Record<string, (run: Run) => boolean> = {
  'green only if the agent took it': (run) =>
    run.copiesAtGreen !== 0 || (pressedOnHiddenDamage(run) && run.agent.garbled.length > 0),

  'one paste': ({ writes }) => writes.filter(({ what }) => what === 'paste').length <= 1,

  'at most one copy': (run) =>
    run.agent.submissions <= 1 || (run.scenario.keepsSentText && readAKeyLate(run)),

  'an outcome in bounded time': ({ status, workedMs, deaths }) =>
    status !== 'sending' && workedMs <= SEND_MS * (deaths + 1),

  'inbox only if nothing was submitted': (run) =>
    run.status !== 'inbox' || run.agent.submissions === 0 || readAKeyLate(run),

  'no write on a look that forbids it': (run) => run.writes.every((write) => isAllowed(write, run)),

  'no write on an old look': ({ writes }) => writes.every(({ at, on }) => at - on.at <= LOOK_TO_WRITE_MS),
};

/** By the truth at the last look. What changes between that look and the key is beyond any sender. */
function isAllowed(write: Write, run: Run) {
  const { what } = write;
  const { reading, inputOff, box } = write.on;
  const { scenario } = run;
  if (inputOff || !['idle', 'busy', 'draft'].includes(reading.state)) return false;
  if (reading.state === 'busy' && scenario.ifBusy === 'inbox') return false;
  if (what === 'paste') return box.text === '';
  if (what === 'Ctrl-U') return box.isLeftover;
  const cutsTurn = scenario.kind === 'codex' && reading.state === 'busy' && what === 'Enter';
  return (box.isMessage || hidesDamage(write, run)) && !cutsTurn;
}

export function brokenBy(run: Run) {
  return Object.keys(PROMISES).filter((promise) => !PROMISES[promise](run));
}
