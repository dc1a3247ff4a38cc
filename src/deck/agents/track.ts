import type { Trackable } from '../../fleet/tracking.ts';
import { clamp, textWidth } from '../geometry.ts';
import { type Binding, type Mode, movement } from '../shared/mode.ts';
import { attempt, backToList, type Deck, roomIn } from '../shared/slice.ts';
import { prose } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';
import { askToLearn } from './learn.ts';
import type { LifecycleState } from './lifecycle.ts';

/** Asks for a pane, and then for its kind. */
interface TrackPicker {
  /** Tells this opening from an earlier one, whose slow host may answer only now. */
  opening?: symbol;
  /** Undefined until they are listed. */
  panes?: Trackable[];
  pane?: Trackable;
  index: number;
}

export interface TrackState extends LifecycleState {
  trackPicker: TrackPicker;
}

type TrackDeck = Deck<TrackState>;

export const TRACK_SLICE: Pick<TrackState, 'trackPicker'> = { trackPicker: { index: 0 } };

const NO_PANES =
  'Each pane holds a known agent, or only a shell. First start your agent: here, or behind ssh, docker exec or another tmux.';

/** The panes, or once one is chosen, its kinds. */
function trackChoices({ panes = [], pane }: TrackPicker): { text: string; kind?: string }[] {
  if (pane) {
    const kinds = pane.kinds.map((kind) => ({ text: kind, kind }));
    return pane.trackedAs
      ? [{ text: 'stop tracking it' }, ...kinds]
      : [...kinds, { text: 'another: learn it' }];
  }
  const width = Math.max(0, ...panes.map(({ target }) => target.length));
  return panes.map(({ target, place, command, trackedAs }) => ({
    text: [target.padEnd(width), place, trackedAs && `tracked as ${trackedAs}`, command]
      .filter(Boolean)
      .join('  '),
  }));
}

export function selectTrackPicker(state: TrackState): PanelView {
  const { panes, pane, index } = state.trackPicker;
  const title = pane ? `Which agent runs in ${pane.target}?` : 'Which pane holds the agent?';
  if (panes?.length === 0) return { title, focused: true, lines: prose(NO_PANES, textWidth(state.size)) };
  const lines = trackChoices(state.trackPicker).map(({ text }, y) => [
    { text: `${y === index ? '▸' : ' '} ${text}`, bold: y === index },
  ]);
  const { height } = roomIn(state, 'track');
  const top = Math.max(index - height + 1, 0);
  return { title, focused: true, lines: lines.slice(top, top + height), indent: 0 };
}

function change({ get, set }: TrackDeck, part: Partial<TrackPicker>): void {
  set({ trackPicker: { ...get().trackPicker, ...part } });
}

function open(deck: TrackDeck): Promise<void> {
  const opening = Symbol();
  deck.set({ focus: 'track', trackPicker: { opening, index: 0 } });
  return attempt(deck, 'The panes cannot be listed', async () => {
    // A slow host must not hold up the local panes, and its own go below them.
    for (const list of [deck.api.trackable, deck.api.trackableOnHosts]) {
      const more = await list();
      const { panes = [], opening: latest } = deck.get().trackPicker;
      if (opening === latest) change(deck, { panes: [...panes, ...more] });
    }
    return deck.get().info;
  });
}

function move(deck: TrackDeck, by: number): void {
  const { trackPicker } = deck.get();
  change(deck, {
    index: clamp(trackPicker.index + by, 0, Math.max(trackChoices(trackPicker).length - 1, 0)),
  });
}

async function choose(deck: TrackDeck): Promise<void> {
  const { trackPicker } = deck.get();
  const { pane, panes, index } = trackPicker;
  if (!pane) return change(deck, { pane: panes?.[index], index: 0 });
  const kind = trackChoices(trackPicker)[index]?.kind;
  backToList(deck);
  if (!kind && !pane.trackedAs) return askToLearn(deck, pane.target);
  await attempt(deck, kind ? 'Not tracked' : 'Still tracked', async () => {
    if (!kind) return `${(await deck.api.untrack(pane.target)).name} is no longer tracked.`;
    const { name, wrapper } = await deck.api.track(pane.target, kind);
    return `Tracking ${name} as ${kind}, until its ${wrapper} ends.`;
  });
}

function back(deck: TrackDeck): void {
  const { pane, panes } = deck.get().trackPicker;
  if (pane) change(deck, { pane: undefined, index: panes?.indexOf(pane) ?? 0 });
  else backToList(deck);
}

export const OPEN_TRACK_PICKER: Binding<TrackState> = {
  keys: ['T'],
  help: 'Track or learn an agent that is not listed',
  ignoredInText: true,
  run: open,
};

export const TRACK: Mode<TrackState> = {
  title: 'Tracking a pane',
  keys: [
    ...movement('track', 'select', move),
    {
      keys: ['enter'],
      help: 'Choose the pane, and then its kind',
      hint: 'choose',
      ignoredInText: true,
      run: choose,
    },
    { keys: ['esc', 'q'], help: 'Back', hint: 'back', run: back },
  ],
  wheel: move,
};
