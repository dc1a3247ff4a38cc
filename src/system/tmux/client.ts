import { ignoreFailure } from '../errors.ts';
import { usableFolder } from '../files/folders.ts';
import { refused, Tmux } from './tmux.ts';

/** Whether this process's terminal is a pane or popup of that server. */
export function isInside(tmux: Tmux): boolean {
  return Boolean(process.env.TMUX) && new Tmux().socket === tmux.socket;
}

/** Shows a pane on the operator's own client. Returns the keys that lead back, or null from a popup. */
export async function switchTo(tmux: Tmux, pane: string): Promise<string | null> {
  const ownPane = process.env.TMUX_PANE;
  const placeOf = async (id: string): Promise<string[]> =>
    (await tmux.run(['display-message', '-p', '-t', id, '#{session_id} #{window_id} #{prefix}']))
      .trim()
      .split(' ');
  const [[session, window, prefix], there] = await Promise.all([placeOf(ownPane ?? pane), placeOf(pane)]);
  await tmux.run(['switch-client', '-t', pane]);
  if (!ownPane) return null;
  const keys = `${prefix} ${there[0] !== session ? 'L' : there[1] !== window ? 'l' : ';'}`;
  await announce(tmux, `readback: ${keys} leads back to the deck`);
  return keys;
}

/** Attaches this terminal to a pane, and resolves when the operator detaches. */
export async function attachTo(tmux: Tmux, pane: string, wayBack?: string): Promise<void> {
  const keys = wayBack ?? (await keysThatDetach(await prefixAt(tmux, pane)));
  const hint = ['display-message', '-d', '4000', literal(`readback: ${keys} leads back to the deck`)];
  const select = ['select-window', '-t', pane, ';', 'select-pane', '-t', pane];
  // Without TMUX, since tmux refuses to nest even when the servers differ.
  const env = { TMUX: undefined };
  const args = ['-u', '-S', tmux.socket, ...select, ';', 'attach-session', '-t', pane, ';', ...hint];
  const { execa } = await import('execa');
  // execa's cleanup adds signal handlers, which would end the deck before it has restored the terminal.
  const { failed } = await execa('tmux', args, {
    cwd: usableFolder(),
    stdio: 'inherit',
    env,
    reject: false,
    cleanup: false,
  });
  if (failed) throw refused(`it could not attach to ${pane}`);
}

export async function prefixAt(tmux: Tmux, pane: string): Promise<string> {
  return (await tmux.run(['display-message', '-p', '-t', pane, '#{prefix}'])).trim();
}

/** What to press to detach from a tmux with this prefix, getting past any tmux that this terminal is a pane of. */
export async function keysThatDetach(prefix: string): Promise<string> {
  // A popup has no pane, and is given every key.
  const ownPane = process.env.TMUX && process.env.TMUX_PANE;
  if (!ownPane) return `${prefix} d`;
  const outer = new Tmux();
  if ((await prefixAt(outer, ownPane).catch(ignoreFailure)) !== prefix) return `${prefix} d`;
  const bindings = await outer.run(['list-keys', '-T', 'prefix']).catch(ignoreFailure);
  const bound = /-T prefix +(\S+) +send-prefix$/m.exec(bindings ?? '')?.[1];
  return `${prefix} ${bound?.replace(/^\\/, '') ?? ':send-prefix Enter'} d`;
}

export async function clientTerminals(tmux: Tmux): Promise<string[]> {
  return (await tmux.run(['list-clients', '-F', '#{client_tty}'])).split('\n').filter(Boolean);
}

/** Shows a line in the status bar of every attached client. */
export async function announce(tmux: Tmux, text: string): Promise<void> {
  // -c is broken before tmux 3.3, where -t names the client instead.
  for (const terminal of await clientTerminals(tmux)) {
    const show = (flag: string): Promise<string> =>
      tmux.run(['display-message', '-d', '5000', flag, terminal, '--', literal(text)]);
    const shown = await show('-c').catch(ignoreFailure);
    if (shown === undefined) await show('-t').catch(ignoreFailure);
  }
}

/** Puts text in the paste buffer of the tmux that this process runs in, which passes it on to the clipboard. */
export async function copyToTmux(text: string): Promise<void> {
  if (process.env.TMUX) await new Tmux().run(['load-buffer', '-w', '-'], text);
}

export async function leaveCopyMode(tmux: Tmux, pane: string): Promise<void> {
  await tmux.run(['copy-mode', '-q', '-t', pane]);
}

/** A message is a format, where `#(...)` runs a command, and goes through strftime; a final `;` ends a command. */
function literal(text: string): string {
  return `${text.replace(/[#%]/g, '$&$&')} `;
}
