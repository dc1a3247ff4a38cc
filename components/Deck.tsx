import { Box } from 'ink';
import { type ComponentType, memo, type ReactNode } from 'react';
import type { Rect } from '../src/deck/geometry.ts';
import { type Region, SMALLEST } from '../src/deck/layout.ts';
import { selectLayout } from '../src/deck/select/layout.ts';
import type { DeckStore } from '../src/deck/store/store.ts';
import type { Canvas } from '../src/deck/terminal/canvas.ts';
import { AgentList } from './AgentList.tsx';
import { Alarms } from './Alarms.tsx';
import { Banner } from './Banner.tsx';
import { Composer } from './Composer.tsx';
import { Confirm } from './Confirm.tsx';
import { Detail } from './Detail.tsx';
import { Footer } from './Footer.tsx';
import { Header } from './Header.tsx';
import { Help } from './Help.tsx';
import { Inbox } from './Inbox.tsx';
import { CanvasContext, Lines } from './Lines.tsx';
import { Notice } from './Notice.tsx';
import { PaneScreen } from './PaneScreen.tsx';
import { Prompt } from './Prompt.tsx';
import { prose } from './prose.ts';
import { Receipts } from './Receipts.tsx';
import { Reply } from './Reply.tsx';
import { StoreContext, useDeck } from './store.ts';
import { Welcome } from './Welcome.tsx';

const VIEWS: Record<Region, ComponentType<{ rect: Rect }>> = {
  header: Header,
  alarms: Alarms,
  agents: AgentList,
  screen: PaneScreen,
  welcome: Welcome,
  receipts: Receipts,
  inbox: Inbox,
  detail: Detail,
  reply: Reply,
  composer: Composer,
  prompt: Prompt,
  confirm: Confirm,
  banner: Banner,
  help: Help,
  notice: Notice,
  footer: Footer,
};

const TOO_SMALL = `readback needs ${SMALLEST.width}×${SMALLEST.height}. Ctrl-C quits.`;

/** Takes its rectangle as four numbers, so that it renders again only when it has moved. */
const Placed = memo(function Placed({ region, ...rect }: { region: Region } & Rect): ReactNode {
  const View = VIEWS[region];
  return <View rect={rect} />;
});

function Regions(): ReactNode {
  const size = useDeck((state) => state.size);
  const layout = useDeck(selectLayout);
  if (!layout) return <Lines rect={{ x: 0, y: 0, ...size }} lines={prose(TOO_SMALL, size.width)} />;
  return Object.entries(layout).map(([region, rect]) => (
    <Placed key={region} region={region as Region} {...rect} />
  ));
}

/** Makes room in Ink's own frame, which is otherwise empty. */
function InkFrame({ children }: { children: ReactNode }): ReactNode {
  return <Box {...useDeck((state) => state.size)}>{children}</Box>;
}

export function Deck({ store, canvas }: { store: DeckStore; canvas?: Canvas }): ReactNode {
  return (
    <StoreContext value={store}>
      {canvas ? (
        <CanvasContext value={canvas}>
          <Regions />
        </CanvasContext>
      ) : (
        <InkFrame>
          <Regions />
        </InkFrame>
      )}
    </StoreContext>
  );
}
