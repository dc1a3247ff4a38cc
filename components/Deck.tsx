import { Box } from 'ink';
import type { ReactNode } from 'react';
import { type Layout, SMALLEST } from '../src/deck/layout.ts';
import { selectLayout } from '../src/deck/select/layout.ts';
import type { DeckStore } from '../src/deck/store/store.ts';
import { AgentList } from './AgentList.tsx';
import { Alarms } from './Alarms.tsx';
import { Banner } from './Banner.tsx';
import { Composer } from './Composer.tsx';
import { Confirm } from './Confirm.tsx';
import { Conversation } from './Conversation.tsx';
import { Detail } from './Detail.tsx';
import { Dialog } from './Dialog.tsx';
import { Footer } from './Footer.tsx';
import { Header } from './Header.tsx';
import { Help } from './Help.tsx';
import { Inbox } from './Inbox.tsx';
import { Notice } from './Notice.tsx';
import { PaneScreen } from './PaneScreen.tsx';
import { Paragraph } from './Paragraph.tsx';
import { Prompt } from './Prompt.tsx';
import { Receipts } from './Receipts.tsx';
import { StoreContext, useDeck } from './store.ts';
import { TrackPicker } from './TrackPicker.tsx';
import { Welcome } from './Welcome.tsx';

const TOO_SMALL = `readback needs ${SMALLEST.width}×${SMALLEST.height}. Ctrl-C quits.`;

/** The layout says which panels show and how large each is, because scrolling and the mouse need that too. */
function Panels({ layout }: { layout: Layout }): ReactNode {
  const { agents, screen } = layout;
  return (
    <>
      <Header />
      {layout.alarms && <Alarms size={layout.alarms} />}
      {layout.banner && <Banner size={layout.banner} />}
      <Box flexDirection={agents?.y === screen?.y ? 'row' : 'column'} flexShrink={0}>
        {agents && <AgentList size={agents} />}
        {screen && <PaneScreen size={screen} />}
      </Box>
      {layout.welcome && <Welcome size={layout.welcome} />}
      {layout.receipts && <Receipts size={layout.receipts} />}
      {layout.inbox && <Inbox size={layout.inbox} />}
      {layout.detail && <Detail size={layout.detail} />}
      {layout.conversation && <Conversation size={layout.conversation} />}
      {layout.track && <TrackPicker size={layout.track} />}
      {layout.help && <Help size={layout.help} />}
      {layout.composer && <Composer size={layout.composer} />}
      {layout.prompt && <Prompt size={layout.prompt} />}
      {layout.confirm && <Confirm size={layout.confirm} />}
      {layout.dialog && <Dialog size={layout.dialog} />}
      {layout.notice && <Notice size={layout.notice} />}
      <Footer />
    </>
  );
}

function FullScreen(): ReactNode {
  const { width, height } = useDeck(({ size }) => size);
  const layout = useDeck(selectLayout);
  return (
    <Box flexDirection="column" width={width} height={height}>
      {layout ? <Panels layout={layout} /> : <Paragraph width={width}>{TOO_SMALL}</Paragraph>}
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
