import { copyToTmux } from '../system/tmux/client.ts';
import type { Context } from './shared/context.ts';

/** Copies text through the tmux that this process runs in, if any, since by default that ignores OSC 52 from a pane. */
export function copy(_context: Context, text: string): Promise<void> {
  return copyToTmux(text);
}
