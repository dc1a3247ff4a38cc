import { randomUUID } from 'node:crypto';
import { batched } from '../batch.ts';
import { groupBy } from '../collections.ts';
import { KEY_BYTES } from '../keys.ts';
import { foregroundCheck } from '../processes/processes.ts';
import type { Pane } from './panes.ts';
import { quoted, refused, type Tmux } from './tmux.ts';

/** A command line holds about 16 KB, so one process pastes into this many panes at most. */
const PANES_PER_PASTE = 30;

/** Each write resolves to false, with nothing written, if the pane has changed: its agent has exited, say. */
export interface Keyboard {
  paste(pane: Pane, text: string): Promise<boolean>;
  press(pane: Pane, bytes: string): Promise<boolean>;
}

export interface Keystroke {
  pane: Pane;
  bytes: string;
}

export function keyboardFor(tmux: Tmux): Keyboard {
  const paste = batched(async (requests: { pane: Pane; text: string }[]) => {
    const written = new Map<string, Set<string>>();
    for (const [text, sameText] of groupBy(requests, (request) => request.text)) {
      const panes = sameText.map(({ pane }) => pane);
      written.set(text, await pasteText(tmux, panes, text));
    }
    return requests.map(({ pane, text }) => written.get(text)?.has(pane.id) ?? false);
  });
  const press = batched(async (strokes: Keystroke[]) => {
    const written = await pressKeys(tmux, strokes);
    return strokes.map(({ pane }) => written.has(pane.id));
  });
  return { paste: (pane, text) => paste({ pane, text }), press: (pane, bytes) => press({ pane, bytes }) };
}

/**
 * Pastes one text, bracketed, into several panes. The text travels on stdin and is never part of a command.
 * Returns the ids of the panes that took it. The others had changed since they were captured.
 */
export async function pasteText(tmux: Tmux, panes: Pane[], text: string): Promise<Set<string>> {
  const written = new Set<string>();
  for (let start = 0; start < panes.length; start += PANES_PER_PASTE) {
    const buffer = bufferName();
    const pastes = panes
      .slice(start, start + PANES_PER_PASTE)
      .flatMap((pane) => [';', ...guarded(pane, `paste-buffer -p -r -b ${buffer} -t ${pane.id}`)]);
    const args = ['load-buffer', '-b', buffer, '-', ...pastes, ';', 'delete-buffer', '-b', buffer];
    for (const id of reported(await tmux.run(args, text))) written.add(id);
  }
  return written;
}

/**
 * Presses keys as unbracketed pastes, since `send-keys` reaches every pane under `synchronize-panes`. The key
 * is the separator of a one-newline buffer: tmux 3.7 escapes control bytes in the buffer itself.
 */
export async function pressKeys(tmux: Tmux, strokes: Keystroke[]): Promise<Set<string>> {
  const buffer = bufferName();
  const presses = strokes.map(({ pane, bytes }) =>
    guarded(pane, `paste-buffer -s "${octal(bytes)}" -b ${buffer} -t ${pane.id}`),
  );
  const commands = [['set-buffer', '-b', buffer, '\n'], ...presses, ['delete-buffer', '-b', buffer]];
  // Any user's `ps` shows a command line, and a person may be typing a password. A send's own keys are no secret.
  const asScript = strokes.some(({ bytes }) => !Object.values(KEY_BYTES).includes(bytes));
  const { stdout, errorText } = await tmux.batch(commands, { asScript });
  const pressed = reported(stdout);
  if (errorText && pressed.length === 0) throw refused(errorText);
  return new Set(pressed);
}

/** Runs the write only if the pane is still as it was seen. The server checks and writes in one step. */
function guarded(pane: Pane, write: string): string[] {
  const identity = `${pane.server} ${pane.id} ${pane.pid} 000`;
  const now = '#{pid}.#{start_time} #{pane_id} #{pane_pid} #{pane_in_mode}#{pane_dead}#{pane_input_off}';
  // A process chooses its own name, so anything that tmux could read as syntax becomes a wildcard.
  const command = (pane.facts.pane_current_command ?? '').replace(/[^\w.-]+/g, '*');
  const condition = `#{m:${identity} ${command},${now} #{pane_current_command}}`;
  const guard = [
    'if-shell',
    '-F',
    '-t',
    pane.id,
    condition,
    `${write} ; display-message -p ${pane.id.slice(1)}`,
  ];
  if (pane.wrappedPid === undefined) return guard;
  // The pane's command is still `script` once the agent has exited, and the shell within has the keys.
  return ['if-shell', foregroundCheck(pane.wrappedPid), guard.map(quoted).join(' ')];
}

function bufferName(): string {
  return `readback-${randomUUID()}`;
}

function reported(stdout: string): string[] {
  return stdout.match(/^\d+$/gm)?.map((number) => `%${number}`) ?? [];
}

function octal(bytes: string): string {
  return [...Buffer.from(bytes)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
}
