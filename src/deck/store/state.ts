import type { StateCreator } from 'zustand/vanilla';
import type { Overview } from '../../delivery/desk.ts';
import type { Agent } from '../../fleet/agent.ts';
import type { Size } from '../geometry.ts';
import type { Focus } from '../layout.ts';
import type { ComposerSlice } from './composer.ts';
import type { MailSlice } from './mail.ts';

/** An agent that the operator chose. The key decides; the name is for saying who has gone. */
export type Choice = Pick<Agent, 'key' | 'name'>;

export interface FleetSlice {
  /** null until the first look. */
  overview: Overview | null;
  now: number;
  observe(overview: Overview): void;
  tick(): void;
}

export interface SelectionSlice {
  /** It stays on an agent that has gone, rather than slide onto one that nobody chose. */
  selected: Choice | null;
  marked: Choice[];
  moveSelection(by: number): void;
  toggleMark(): void;
  clearMarks(): void;
}

export interface ViewSlice {
  size: Size;
  focus: Focus;
  helpTop: number;
  /** Why the last action failed. The next key clears it. */
  notice: string | null;
  resize(size: Size): void;
  focusOn(focus: Focus): void;
  scrollHelpTo(top: number): void;
  notify(notice: string | null): void;
}

export type DeckState = FleetSlice & SelectionSlice & ComposerSlice & MailSlice & ViewSlice;

export type Slice<Part> = StateCreator<DeckState, [], [], Part>;
