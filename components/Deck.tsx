import { Box } from 'ink';
import type { ComponentType, ReactNode } from 'react';
import { inside } from '../src/deck/geometry.ts';
import { type Region, SMALLEST } from '../src/deck/layout.ts';
import type { DeckStore } from '../src/deck/store.ts';
import { prose } from '../src/deck/text/line.ts';
import { AgentList, TrackPicker } from './agents/AgentList.tsx';
import { Composer, Prompt } from './composer/Composer.tsx';
import { Conversation } from './conversation/Conversation.tsx';
import { Dialog } from './dialog/Dialog.tsx';
import { Footer, Help } from './keys/Keys.tsx';
import { Detail, MailList } from './mail/Mail.tsx';
import { Confirm, PaneScreen, TypingBanner } from './pane/Pane.tsx';
import type { PanelProps } from './shared/Panel.tsx';
import { Lines } from './shared/Row.tsx';
import { StoreContext, useDeck } from './shared/use-deck.ts';
import { Alarms, Header, Notice, Welcome } from './status/Status.tsx';

const TOO_SMALL = `readback needs ${SMALLEST.width}×${SMALLEST.height}. Ctrl-C quits.`;

const PANELS: Record<Region, ComponentType<PanelProps>> = {
  header: Header,
  alarms: Alarms,
  banner: TypingBanner,
  agents: AgentList,
  screen: PaneScreen,
  welcome: Welcome,
  receipts: MailList,
  inbox: MailList,
  detail: Detail,
  conversation: Conversation,
  track: TrackPicker,
  help: Help,
  composer: Composer,
  prompt: Prompt,
  confirm: Confirm,
  dialog: Dialog,
  notice: Notice,
  footer: Footer,
};

/** Each panel is put at its rectangle, so what the mouse and scrolling go by is what is on the screen. */
function FullScreen(): ReactNode {
  const size = useDeck((state) => state.size);
  const layout = useDeck((state) => state.layout);
  const panels = Object.entries(layout ?? {}).map(([region, { x, y, width, height }]) => {
    const Content = PANELS[region as Region];
    return (
      <Box key={region} position="absolute" marginLeft={x} marginTop={y} width={width} flexDirection="column">
        <Content size={{ width, height }} />
      </Box>
    );
  });
  return (
    <Box flexDirection="column" {...size}>
      {layout ? panels : <Lines lines={prose(TOO_SMALL, inside(size).width)} />}
    </Box>
  );
}

export function Deck({ store }: { store: DeckStore }): ReactNode {
  return (
    <StoreContext value={store}>
      <FullScreen />
    </StoreContext>
  );
}
