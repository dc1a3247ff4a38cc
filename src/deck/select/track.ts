import type { TrackPicker } from '../store/track.ts';

interface TrackChoice {
  text: string;
  /** Set where the choice is a kind. */
  kind?: string;
}

export function trackChoices({ panes, pane }: TrackPicker): TrackChoice[] {
  if (pane) {
    const kinds = pane.kinds.map((kind) => ({ text: kind, kind }));
    return pane.trackedAs ? [{ text: 'stop tracking it' }, ...kinds] : kinds;
  }
  const width = Math.max(0, ...(panes ?? []).map(({ target }) => target.length));
  return (panes ?? []).map(({ target, place, command, trackedAs }) => ({
    text: [target.padEnd(width), place, trackedAs && `tracked as ${trackedAs}`, command]
      .filter(Boolean)
      .join('  '),
  }));
}
