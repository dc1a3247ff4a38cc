import type { Kind } from './stand-in/behaviours.ts';
import type { Command, Options, TimedCommand } from './stand-in/protocol.ts';

export interface DemoAgent {
  name: string;
  kind: Kind;
  options: Options;
}

const atOnce = (command: Command): TimedCommand => ({ afterMs: 0, command });

/** `about` is shown under the banner and again in each reply, so that it stays on screen. */
function agent(name: string, kind: Kind, about: string, options: Options = {}): DemoAgent {
  return { name, kind, options: { about, reply: `Noted.\n${about}`, lineMs: 250, ...options } };
}

/** In tmux's order, so the deck opens on the agent that simply works. */
export const DEMO_AGENTS: DemoAgent[] = [
  agent('docs', 'claude', 'My empty prompt hides a no-break space, yet reads as empty. Send me anything.'),
  agent(
    'mgr-api',
    'cursor',
    'I swallow the first Enter after a paste, and fold a long one. It arrives once.',
    {
      faults: { swallowAfterPaste: 1 },
    },
  ),
  agent('mgr-db', 'claude', 'Someone left a line half written here. It is never sent, added to or cleared.', {
    script: [atOnce({ do: 'type', text: 'before you drop that table, ' })],
  }),
  agent('mgr-ops', 'codex', 'Enter would approve this, so mail waits in the inbox.', {
    script: [atOnce({ do: 'open-dialog', command: 'terraform destroy  # a stand-in' })],
  }),
  agent('mgr-qa', 'cursor', 'I am busy, and keep queued text in my box. It is pending until my turn ends.', {
    faults: { keepQueuedText: true },
    script: [atOnce({ do: 'hold-turn' }), { afterMs: 11_000, command: { do: 'finish-turn' } }],
    repeatMs: 12_000,
  }),
  agent(
    'mgr-web',
    'grok',
    'Someone is reading here, with a filter box open. I get no byte; the inbox does.',
    {
      script: [atOnce({ do: 'view', view: 'filter' })],
    },
  ),
];
