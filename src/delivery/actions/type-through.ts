import { Refusal } from '../../errors.ts';
import { stripControls } from '../../screen/plain.ts';
import type { Core } from '../core.ts';
import { lookAt } from './at-pane.ts';

export type Typing = { bytes: string } | { paste: string };

/** The operator's own keys. They reach this very agent or nobody: never the shell that it leaves behind. */
export async function typeThrough(core: Core, key: string, typing: Typing): Promise<void> {
  const { pane } = await lookAt(core, key);
  const isWritten =
    'bytes' in typing
      ? await core.keyboard.press(pane, typing.bytes)
      : await core.keyboard.paste(pane, stripControls(typing.paste.replace(/\r\n?/g, '\n')));
  if (!isWritten)
    throw new Refusal('scrolled', 'That pane takes no keys now: it is in copy mode, or its input is off.');
}
