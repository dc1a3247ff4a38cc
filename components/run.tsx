import { Writable } from 'node:stream';
import { type Instance, render } from 'ink';
import type { Host } from '../src/deck/keys/binding.ts';
import { dispatch } from '../src/deck/keys/dispatch.ts';
import { hasNewAlarm } from '../src/deck/select/alarms.ts';
import { selectCursor } from '../src/deck/select/layout.ts';
import { createDeckStore, type DeckStore } from '../src/deck/store/store.ts';
import { Canvas } from '../src/deck/terminal/canvas.ts';
import { Terminal } from '../src/deck/terminal/terminal.ts';
import type { Desk } from '../src/delivery/desk.ts';
import { copyToTmux } from '../src/tmux/client.ts';
import { Deck } from './Deck.tsx';

const TICK_MS = 1000;

/** The deck draws on a canvas, which the terminal paints by row. Ink is given an output that leads nowhere. */
function mount(store: DeckStore, terminal: Terminal): Instance {
  const canvas = new Canvas((frame) => terminal.draw(frame));
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  // Without a width, Ink would start a process to ask for one.
  Object.assign(nowhere, { columns: 1 });
  return render(<Deck store={store} canvas={canvas} />, {
    stdout: nowhere as NodeJS.WriteStream,
    debug: true,
    patchConsole: false,
    isScreenReaderEnabled: false,
  });
}

/** Runs the deck until the operator quits, and leaves the terminal as it found it. */
export async function runDeck(desk: Desk): Promise<void> {
  const terminal = new Terminal();
  const store = createDeckStore(desk, terminal.size);
  const { observe, resize, tick } = store.getState();
  const stopWatching = desk.watch(observe);
  const ticker = setInterval(tick, TICK_MS);
  store.subscribe((state, before) => {
    if (hasNewAlarm(state, before)) terminal.ring();
    terminal.placeCursor(selectCursor(state));
    terminal.usePlainKeys(state.focus === 'typing');
  });

  const ink = mount(store, terminal);
  const exited = ink.waitUntilExit();
  const host: Host = {
    quit() {
      terminal.close();
      ink.unmount();
    },
    suspend: () => terminal.suspend(),
    lend: (work) => terminal.lend(work),
    async copy(text) {
      terminal.copy(text);
      // By default tmux ignores OSC 52 from a pane.
      if (process.env.TMUX) await copyToTmux(text);
    },
  };
  try {
    terminal.open({ onInput: (inputs) => dispatch(store, host, inputs), onResize: resize, onEnd: host.quit });
    await exited;
  } finally {
    terminal.close();
    clearInterval(ticker);
    stopWatching();
  }
}
