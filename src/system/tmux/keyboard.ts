import { batched } from '../batch.ts';
import { groupBy } from '../collections.ts';
import type { Pane } from './panes.ts';
import type { Tmux } from './tmux.ts';
import { type Keystroke, pasteText, pressKeys } from './write.ts';

/** Each write resolves to false, with nothing written, if the pane has changed: its agent has exited, say. */
export interface Keyboard {
  paste(pane: Pane, text: string): Promise<boolean>;
  press(pane: Pane, bytes: string): Promise<boolean>;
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
