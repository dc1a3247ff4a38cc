import { needsPrefix } from '../delivery/text/escape.ts';
import type { Context } from './shared/context.ts';

/** Whether a send would put `Note:` before this text, so that the agent reads it and does not run it. */
export function getsPrefix(_: Context, text: string, slash: boolean): boolean {
  return needsPrefix(text, slash);
}
