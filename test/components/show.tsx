import { render } from 'ink-testing-library';
import stripAnsi from 'strip-ansi';
import { onTestFinished } from 'vitest';
import { Deck } from '../../components/Deck.tsx';
import { agent, frame, headlessDeck, NOW, receipt } from '../deck/fixtures.ts';

export const FLEET = {
  agents: [
    agent('mgr-api', {
      kind: 'cursor',
      state: 'draft',
      draft: 'ship it',
      stuck: true,
      draftSince: NOW - 1_200_000,
    }),
    agent('mgr-ops', { kind: 'codex', state: 'blocked', question: 'Run rm -rf build?' }),
    agent('mgr-web', { kind: 'grok', state: 'scrolled', since: NOW - 40_000 }),
    agent('mgr-qa', { state: 'busy', since: NOW - 120_000 }),
    agent('文書'),
  ],
  frames: new Map([['key-mgr-api', frame(['Tests pass.', '', '→ ship it', '', ''])]]),
  receipts: [
    receipt('a1', '文書', { status: 'delivered' }),
    receipt('b2', 'mgr-qa', { status: 'pending', preview: 'File your report by six' }),
    receipt('k3f9x2', 'mgr-web'),
  ],
};

/** The whole deck drawn by Ink, with no terminal. */
export function show(overview, size?) {
  const deck = headlessDeck(overview, size);
  const tree = () => <Deck store={deck.store} />;
  const ink = render(null);
  // The library's terminal is always 100 columns wide.
  Object.defineProperty(ink.stdout, 'columns', { get: () => deck.state().size.width });
  ink.rerender(tree());
  onTestFinished(() => ink.unmount());
  const ansi = () => {
    ink.rerender(tree());
    return ink.lastFrame();
  };
  return { ...deck, ink, ansi, screen: () => stripAnsi(ansi()) };
}
