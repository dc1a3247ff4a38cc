import { messageOf } from '../../system/errors.ts';
import type { Size } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import type { Slice } from './state.ts';

export interface ViewSlice {
  size: Size;
  focus: Focus;
  /** The first visible row of the help or a confirmation. */
  pageTop: number;
  /** Why the last action failed. The next key clears it. */
  notice: string | null;
  /** What the last action did. A notice replaces it, and the next key clears it. */
  info: string | null;
  resize(size: Size): void;
  focusOn(focus: Focus): void;
  scrollPageTo(top: number): void;
  notify(notice: string | null): void;
  inform(info: string | null): void;
  /** Shows what `work` says that it did, or else why it failed. */
  attempt(failure: string, work: () => Promise<string | null>): Promise<void>;
}

export function viewSlice(size: Size): Slice<ViewSlice> {
  return (set, get) => ({
    size,
    focus: 'agents',
    pageTop: 0,
    notice: null,
    info: null,
    resize: (size) => set({ size }),
    focusOn: (focus) => set({ focus, pageTop: 0 }),
    scrollPageTo: (pageTop) => set({ pageTop }),
    notify: (notice) => set({ notice, info: null }),
    inform: (info) => set({ info }),

    async attempt(failure, work) {
      try {
        get().inform(await work());
      } catch (error) {
        get().notify(`${failure}: ${messageOf(error)}`);
      }
    },
  });
}
