import { render } from 'ink';
import type { Api } from '../src/api/api.ts';
import type { Controls } from '../src/deck/keys/binding.ts';
import { dispatch } from '../src/deck/keys/dispatch.ts';
import { hasNewAlarm } from '../src/deck/select/alarms.ts';
import { selectCursor } from '../src/deck/select/layout.ts';
import { createDeckStore } from '../src/deck/store/store.ts';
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
  const store = createDeckStore(api, terminal.size);
  const { observe, resize, tick } = store.getState();
  const unsubscribe = api.watch(observe, { asCourier: true, remoteFrames: true });
  const ticker = setInterval(tick, TICK_MS);
  store.subscribe((state, before) => {
    if (hasNewAlarm(state, before)) terminal.ring();
    terminal.placeCursor(selectCursor(state));
    terminal.usePlainKeys(state.focus === 'typing');
  });

  try {
    await new Promise<void>((resolve, reject) => {
      const controls: Controls = {
        quit() {
          terminal.close();
          resolve();
        },
        suspend: () => terminal.suspend(),
        handOver: (work) => terminal.handOver(work),
        async copy(text) {
          terminal.copy(text);
          await api.copy(text);
        },
      };
      const mount: TerminalListener['mount'] = (stdout, size) => {
        resize(size);
        const ink = render(<Deck store={store} />, { ...INK_OPTIONS, stdout });
        ink.waitUntilExit().catch(reject);
        return ink.unmount;
      };
      terminal.open({ mount, onInput: (inputs) => dispatch(store, controls, inputs), onEnd: controls.quit });
    });
  } finally {
    terminal.close();
    clearInterval(ticker);
    unsubscribe();
  }
}
