import { execa } from 'execa';
import type { Fleet } from './fleet.ts';

/** Runs a command that prints one receipt, and returns it with the exit code. */
export async function receiptFrom(fleet: Fleet, args: string[], input?: string) {
  const { exitCode, json, stderr } = await fleet.readback([...args, '--json'], { input });
  if (json.length !== 1) throw new Error(`Expected one receipt, got ${json.length}. ${stderr}`);
  return { exitCode, ...json[0] };
}

export const send = (fleet: Fleet, target: string, text: string, ...flags: string[]) =>
  receiptFrom(fleet, ['send', target, ...flags], text);

export const receipt = (fleet: Fleet, id: string, ...flags: string[]) =>
  receiptFrom(fleet, ['receipt', id, ...flags]);

/** Runs a printed command as a stranger's shell would: no readback on the PATH, none of its variables. */
export function runAsPrinted(fleet: Fleet, command: string) {
  const env = { PATH: '/usr/bin:/bin', HOME: fleet.env.HOME, TMUX_TMPDIR: fleet.dir };
  return execa('/bin/sh', ['-c', command], {
    env,
    extendEnv: false,
    cwd: '/',
    stripFinalNewline: false,
    reject: false,
  });
}

export const brief = (lines: number, word = 'Step') =>
  Array.from({ length: lines }, (_, index) => `${word} ${index + 1} of the brief`).join('\n');

export const enters = (agent: { bytes(): string }) => agent.bytes().split('\r').length - 1;
