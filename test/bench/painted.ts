import assert from 'node:assert/strict';
import { constants, readFileSync, writeFileSync } from 'node:fs';
import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { benchFleet, onCleanUp } from './fleets.ts';
import { succeed } from './sending.ts';

const LINE_MS = 100;
/** The rows of the busy frame that hold its conversation. */
const REPLY_ROWS = 24;

/** What to write to a terminal so that it shows a frame saved from Claude Code. */
function painting(scenario: string) {
  const file = new URL(`../screens/claude/${scenario}.json`, import.meta.url);
  const { ansi, pane } = JSON.parse(readFileSync(file, 'utf8'));
  const cursor = `\x1b[${pane.cursor_y + 1};${pane.cursor_x + 1}H\x1b[?25${pane.cursor_flag ? 'h' : 'l'}`;
  return `\x1b[?1049h\x1b[0m\x1b[H\x1b[J${ansi.replace(/\n$/, '')}${cursor}`;
}

const PAINTINGS = {
  idle: painting('idle-after-reply'),
  busy: painting('busy-streaming'),
  blocked: painting('permission-dialog'),
};

export type State = keyof typeof PAINTINGS;
export type PaintedPane = ReturnType<typeof paintedPane>;

function paintedPane(id: string, tty: string) {
  const write = (bytes: string) =>
    writeFileSync(tty, bytes, { flag: constants.O_WRONLY | constants.O_NOCTTY });
  return {
    id,
    show: (state: State) => write(PAINTINGS[state]),
    /** Scrolls the conversation, and leaves the input box and the cursor where they are. */
    addLine: (line: string) => write(`\x1b7\x1b[1;${REPLY_ROWS}r\x1b[${REPLY_ROWS}H\n${line}\x1b[r\x1b8`),
  };
}

/** Idle agents that cost nothing: each is `sleep` under Claude Code's name, with a saved frame on its screen. */
export async function paintedFleet(count: number) {
  const fleet = await benchFleet();
  const [program, script] = [join(fleet.dir, 'claude'), join(fleet.dir, 'sessions.tmux')];
  await symlink('/bin/sleep', program);
  // tmux 3.2 ignores the size that a new session is given.
  const session = (name: string) => `
    new-session -d -s ${name} -c '${fleet.dir}' '${program}' 1d
    resize-window -t =${name}: -x 120 -y 36
  `;
  const names = Array.from({ length: count }, (_, n) => `agent-${String(n).padStart(4, '0')}`);
  await writeFile(script, names.map(session).join(''));
  await fleet.tmux('source-file', script);

  const listing = await fleet.tmux('list-panes', '-aF', '#{pane_id} #{pane_tty}');
  const panes = listing.split('\n').map((line) => paintedPane(...(line.split(' ') as [string, string])));
  for (const pane of panes) pane.show('idle');

  /** A figure for panes that readback cannot read would mean nothing. */
  async function assertReads(state: State, expected: number) {
    const agents = (await succeed(fleet, ['ls', '--json'])).trim().split('\n');
    assert.equal(agents.filter((line) => JSON.parse(line).state === state).length, expected);
  }
  await assertReads('idle', count);
  return { fleet, panes, assertReads };
}

/** Turns the panes busy, each with ten new lines a second, until the measure ends. */
export function stream(panes: PaintedPane[]) {
  let lines = 0;
  for (const pane of panes) pane.show('busy');
  const timer = setInterval(() => {
    for (const pane of panes) {
      pane.addLine(
        `  ⎿ Step ${++lines}: \x1b[1mread\x1b[0m \x1b[38;5;153msrc/part-${lines}.ts\x1b[0m — it holds.`,
      );
    }
  }, LINE_MS);
  onCleanUp(() => clearInterval(timer));
}
