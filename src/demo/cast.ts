import type { Kind } from './stand-in/habits.ts';
import type { Command, Cue, Options } from './stand-in/protocol.ts';

export interface Role {
  name: string;
  kind: Kind;
  options: Options;
}

const atOnce = (command: Command): Cue => ({ afterMs: 0, command });

/** It says what it shows under its banner and again in each reply, so that the words stay on screen. */
function role(name: string, kind: Kind, about: string, options: Options = {}): Role {
  return { name, kind, options: { about, reply: `Noted.\n${about}`, lineMs: 250, ...options } };
}

/** In tmux's order, so the deck opens on the agent that simply works. */
export const CAST: Role[] = [
  role('docs', 'claude', 'My empty prompt hides a no-break space, yet reads as empty. Send me anything.'),
  role(
    'mgr-api',
    'cursor',
    'I swallow the first Enter after a paste, and fold a long one. It arrives once.',
    {
      faults: { swallowAfterPaste: 1 },
    },
  ),
  role('mgr-db', 'claude', 'Someone left a line half written here. It is never sent, added to or cleared.', {
    script: [atOnce({ do: 'type', text: 'before you drop that table, ' })],
  }),
  role('mgr-ops', 'codex', 'Enter would approve this, so mail waits in the inbox.', {
    script: [atOnce({ do: 'open-dialog', command: 'terraform destroy  # a stand-in' })],
  }),
  role('mgr-qa', 'cursor', 'I am busy, and keep queued text in my box. It is pending until my turn ends.', {
    faults: { keepQueuedText: true },
    script: [atOnce({ do: 'hold-turn' }), { afterMs: 11_000, command: { do: 'finish-turn' } }],
    repeatMs: 12_000,
  }),
  role('mgr-web', 'grok', 'Someone is reading here, with a filter box open. I get no byte; the inbox does.', {
    script: [atOnce({ do: 'view', view: 'filter' })],
  }),
];
