import { stripControls } from '../../system/ansi/plain.ts';
import { Refusal } from '../../system/errors.ts';
import type { Sender } from '../sender.ts';
import { lookAt } from './at-pane.ts';

export type Typing = { bytes: string } | { paste: string };

let lastTyping: Promise<unknown> = Promise.resolve();

/** Passes on the operator's own keys, in the order of the calls. */
export function passKeys(sender: Sender, key: string, typing: Typing): Promise<void> {
  const typed = lastTyping.then(() => write(sender, key, typing));
  lastTyping = typed.catch(() => {});
  return typed;
}

/** It looks first, so that once the agent has exited no key reaches the shell that it leaves behind. */
async function write(sender: Sender, key: string, typing: Typing): Promise<void> {
  const { pane } = await lookAt(sender, key);
  const isWritten =
    'bytes' in typing
      ? await sender.panes.press(pane, typing.bytes)
      : await sender.panes.paste(pane, stripControls(typing.paste.replace(/\r\n?/g, '\n')));
  if (!isWritten)
    throw new Refusal('scrolled', 'That pane takes no keys now: it is in copy mode, or its input is off.');
}
