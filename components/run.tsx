import { render } from 'ink';
import type { Api } from '../src/api/api.ts';
import { dispatch } from '../src/deck/keys/dispatch.ts';
import { selectCursor } from '../src/deck/keys/table.ts';
import type { Controls } from '../src/deck/shared/slice.ts';
import { hasNewAlarm } from '../src/deck/status/alarms.ts';
import { createDeck, observe } from '../src/deck/store.ts';
import { Terminal, type TerminalListener } from '../src/deck/terminal/terminal.ts';
import { Deck } from './Deck.tsx';

const TICK_MS = 1000;

const INK_OPTIONS = {
  incrementalRendering: true,
  // Frames come only when something has changed. At Ink's default of 30, a key could wait 34 ms for its frame.
  maxFps: 120,
  patchConsole: false,
  isScreenReaderEnabled: false,
};

/** Runs the deck until the operator quits, and leaves the terminal as it found it. */
export async function runDeck(api: Api): Promise<void> {
  const terminal = new Terminal();
  let end: (error?: unknown) => void = () => {};
  const ended = new Promise<void>((resolve, reject) => {
    end = (error) => (error ? reject(error) : resolve());
  });
  const controls: Controls = {
    quit() {
      terminal.close();
      end();
    },
    suspend: () => terminal.suspend(),
    handOver: (work) => terminal.handOver(work),
    async copy(text) {
      terminal.copy(text);
      await api.copy(text);
    },
  };
  const deck = createDeck({ api, controls, clock: Date.now }, terminal.size);
  const unsubscribe = api.watch((overview) => observe(deck, overview), {
    asCourier: true,
    remoteFrames: true,
  });
  const ticker = setInterval(() => deck.set({ now: deck.clock() }), TICK_MS);
  deck.store.subscribe((state, before) => {
    if (hasNewAlarm(state, before)) terminal.ring();
    terminal.placeCursor(selectCursor(state));
    terminal.usePlainKeys(state.focus === 'typing');
  });

  const mount: TerminalListener['mount'] = (stdout, size) => {
    deck.set({ size });
    const ink = render(<Deck store={deck.store} />, { ...INK_OPTIONS, stdout });
    ink.waitUntilExit().catch(end);
    return ink.unmount;
  };
  try {
    terminal.open({ mount, onInput: (inputs) => dispatch(deck, inputs), onEnd: controls.quit });
    await ended;
  } finally {
    terminal.close();
    clearInterval(ticker);
    unsubscribe();
  }
}
