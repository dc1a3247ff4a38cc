import type { StateCreator } from 'zustand/vanilla';
import type { Agent } from '../../fleet/agent.ts';
import type { AlarmsSlice } from './alarms.ts';
import type { ComposerSlice } from './composer.ts';
import type { ConversationSlice } from './conversation.ts';
import type { DialogSlice } from './dialog.ts';
import type { FleetSlice } from './fleet.ts';
import type { MailSlice } from './mail.ts';
import type { PaneSlice } from './pane.ts';
import type { PlanFormSlice } from './plan-form.ts';
import type { PromptSlice } from './prompt.ts';
import type { SelectionSlice } from './selection.ts';
import type { TrackSlice } from './track.ts';
import type { TypingSlice } from './typing.ts';
import type { ViewSlice } from './view.ts';

/** An agent that the operator chose. It is matched by key. The name is kept to say "api has gone". */
export type AgentRef = Pick<Agent, 'key' | 'name'>;

export type DeckState = FleetSlice &
  SelectionSlice &
  ComposerSlice &
  PlanFormSlice &
  MailSlice &
  AlarmsSlice &
  ConversationSlice &
  PromptSlice &
  PaneSlice &
  DialogSlice &
  TypingSlice &
  TrackSlice &
  ViewSlice;

export type Slice<Part> = StateCreator<DeckState, [], [], Part>;
