import type { Api } from '../../api/api.ts';
import type { Trackable } from '../../fleet/tracking.ts';
import { clamp } from '../geometry.ts';
import { trackChoices } from '../select/track.ts';
import type { Slice } from './state.ts';

/** Asks for a pane, and then for its kind. */
export interface TrackPicker {
  /** Null until they are listed. */
  panes: Trackable[] | null;
  pane: Trackable | null;
  index: number;
}

export interface TrackSlice {
  trackPicker: TrackPicker;
  openTrackPicker(): Promise<void>;
  moveTrackPicker(by: number): void;
  acceptTrackChoice(): Promise<void>;
  backInTrackPicker(): void;
}

export function trackSlice(
  api: Pick<Api, 'track' | 'untrack' | 'trackable' | 'trackableOnHosts'>,
): Slice<TrackSlice> {
  return (set, get) => {
    let openings = 0;
    const change = (part: Partial<TrackPicker>): void =>
      set({ trackPicker: { ...get().trackPicker, ...part } });

    return {
      trackPicker: { panes: null, pane: null, index: 0 },

      openTrackPicker() {
        const opening = ++openings;
        set({ focus: 'track', trackPicker: { panes: null, pane: null, index: 0 } });
        return get().attempt('The panes cannot be listed', async () => {
          // A slow host must not hold up the local panes, and its own go below them.
          for (const list of [api.trackable, api.trackableOnHosts]) {
            const more = await list();
            if (opening === openings) change({ panes: [...(get().trackPicker.panes ?? []), ...more] });
          }
          return get().info;
        });
      },

      moveTrackPicker(by) {
        const { trackPicker } = get();
        change({
          index: clamp(trackPicker.index + by, 0, Math.max(trackChoices(trackPicker).length - 1, 0)),
        });
      },

      async acceptTrackChoice() {
        const { trackPicker, focusOn, attempt } = get();
        const { pane, panes, index } = trackPicker;
        if (!pane) return change({ pane: panes?.[index] ?? null, index: 0 });
        const kind = trackChoices(trackPicker)[index]?.kind;
        focusOn('agents');
        await attempt(kind ? 'Not tracked' : 'Still tracked', async () => {
          if (!kind) return `${(await api.untrack(pane.target)).name} is no longer tracked.`;
          const { name, wrapper } = await api.track(pane.target, kind);
          return `Tracking ${name} as ${kind}, until its ${wrapper} ends.`;
        });
      },

      backInTrackPicker() {
        const { pane, panes } = get().trackPicker;
        if (pane) change({ pane: null, index: panes?.indexOf(pane) ?? 0 });
        else get().focusOn('agents');
      },
    };
  };
}
