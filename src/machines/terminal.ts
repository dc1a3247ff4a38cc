import type { Config } from '../system/config/schema.ts';
import { Failure } from '../system/errors.ts';
import { usableFolder } from '../system/files/working-folder.ts';
import { complaintIn, hostNamed, SSH_FAILED, sshArguments, Unreachable } from './ssh.ts';

/** Runs readback on a host with this terminal, until it ends. */
export async function runOnTerminal(config: Config, name: string, args: string[]): Promise<void> {
  const host = hostNamed(config, name);
  const { execa } = await import('execa');
  // execa's cleanup adds signal handlers, which would end the deck before it has restored the terminal.
  const child = execa('ssh', sshArguments(name, host, args, { onTerminal: true }), {
    cwd: usableFolder(),
    stdio: ['inherit', 'inherit', 'pipe'],
    buffer: false,
    reject: false,
    cleanup: false,
  });
  const complaint = complaintIn(child.stderr);
  // A shared connection's master keeps the pipe open, and execa would wait for that.
  const code = await new Promise<number | null>((resolve) => {
    child.on('exit', resolve);
    void child.then(() => resolve(null));
  });
  child.stderr.destroy();
  if (code === 0) return;
  if (code === SSH_FAILED || code === null) throw new Unreachable(name, complaint());
  throw new Failure(
    'tmux-refused',
    `tmux on ${name} could not attach, or has ended. Check that it knows this terminal (TERM=${process.env.TERM}).`,
  );
}
