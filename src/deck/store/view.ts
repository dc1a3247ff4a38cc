import type { Size } from '../geometry.ts';
import type { Slice, ViewSlice } from './state.ts';

export function viewSlice(size: Size): Slice<ViewSlice> {
  return (set) => ({
    size,
    focus: 'agents',
    helpTop: 0,
    notice: null,
    resize: (size) => set({ size }),
    focusOn: (focus) => set({ focus, helpTop: 0 }),
    scrollHelpTo: (helpTop) => set({ helpTop }),
    notify: (notice) => set({ notice }),
  });
}
