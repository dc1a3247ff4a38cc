import { Box } from 'ink';
import type { ComponentType, ReactNode } from 'react';
import { selectTrackPicker } from '../src/deck/agents/track.ts';
import { selectComposer } from '../src/deck/composer/view.ts';
import { selectConversation } from '../src/deck/conversation/view.ts';
import { selectDialog } from '../src/deck/dialog/view.ts';
import { inside } from '../src/deck/geometry.ts';
import { footerLines, selectHelp } from '../src/deck/keys/table.ts';
import { type Region, SMALLEST } from '../src/deck/layout.ts';
import { selectDetail } from '../src/deck/mail/detail.ts';
import { bannerLines } from '../src/deck/pane/typing.ts';
import { selectPlans } from '../src/deck/plans/view.ts';
import { selectConfirmation } from '../src/deck/shared/confirm.ts';
import { selectPrompt } from '../src/deck/shared/prompt.ts';
import { alarmLines } from '../src/deck/status/alarms.ts';
import { noticeLines, selectWelcome } from '../src/deck/status/notices.ts';
import type { DeckStore } from '../src/deck/store.ts';
import { prose } from '../src/deck/text/line.ts';
import { AgentList } from './agents/AgentList.tsx';
import { MailList } from './mail/MailList.tsx';
import { PaneScreen } from './pane/PaneScreen.tsx';
import type { PanelProps } from './shared/Panel.tsx';
import { Lines } from './shared/Row.tsx';
import { StoreContext, useDeck } from './shared/use-deck.ts';
import { Header, textPanel, textRows } from './TextRegions.tsx';

const TOO_SMALL = `readback needs ${SMALLEST.width}×${SMALLEST.height}. Ctrl-C quits.`;

const PANELS: Record<Region, ComponentType<PanelProps>> = {
  header: Header,
  alarms: textRows(alarmLines),
  banner: textRows(bannerLines, 0),
  agents: AgentList,
  screen: PaneScreen,
  welcome: textPanel(selectWelcome),
  receipts: MailList,
  inbox: MailList,
  detail: textPanel(selectDetail),
  conversation: textPanel(selectConversation),
  track: textPanel(selectTrackPicker),
  plans: textPanel(selectPlans),
  help: textPanel(selectHelp),
  composer: textPanel(selectComposer),
  prompt: textPanel(selectPrompt),
  confirm: textPanel(selectConfirmation),
  dialog: textPanel(selectDialog),
  notice: textRows(noticeLines),
  footer: textRows(footerLines),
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
