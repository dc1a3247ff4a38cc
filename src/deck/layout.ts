import { clamp, type Rect, type Size } from './geometry.ts';

export type Focus =
  | 'agents'
  | 'receipts'
  | 'inbox'
  | 'detail'
  | 'conversation'
  | 'composer'
  | 'prompt'
  | 'confirm'
  | 'typing'
  | 'help';

/** The size that each panel's content needs, in cells inside its border. */
export interface Wants {
  focus: Focus;
  agentCount: number;
  agentsWidth: number;
  receiptRows: number;
  composerRows: number;
  confirmRows: number;
  noticeRows: number;
  alarmRows: number;
  /** A conversation is open, and takes the place of the fleet and the receipts. */
  conversation?: boolean;
}

export type Region =
  | 'header'
  | 'alarms'
  | 'agents'
  | 'screen'
  | 'welcome'
  | 'receipts'
  | 'inbox'
  | 'detail'
  | 'conversation'
  | 'composer'
  | 'prompt'
  | 'confirm'
  | 'banner'
  | 'help'
  | 'notice'
  | 'footer';

/** The visible regions. They cover the terminal, and never overlap. */
export type Layout = Partial<Record<Region, Rect>>;

export const SMALLEST: Size = { width: 40, height: 12 };
export const MAX_COMPOSER_ROWS = 12;

const BORDER = 2;
const MIN_PANEL_HEIGHT = BORDER + 1;
const SIDE_BY_SIDE_WIDTH = 60;
const STACKED_HEIGHT = 12;
const MAX_NOTICE_ROWS = 4;

/** Cuts rows off the bottom of an area. */
function splitRows(area: Rect, rows: number): [above: Rect, below: Rect] {
  const height = area.height - rows;
  return [
    { ...area, height },
    { ...area, y: area.y + height, height: rows },
  ];
}

function share(whole: number, fraction: number): number {
  return Math.floor(whole * fraction);
}

function arrangeFleet(area: Rect, { agentCount, agentsWidth }: Wants): Layout {
  if (agentCount === 0) return { welcome: area };
  if (area.width >= SIDE_BY_SIDE_WIDTH) {
    const width = clamp(agentsWidth + BORDER, share(area.width, 0.3), share(area.width, 0.55));
    return { agents: { ...area, width }, screen: { ...area, x: width, width: area.width - width } };
  }
  if (area.height < STACKED_HEIGHT) return { agents: area };
  const listHeight = Math.min(agentCount + BORDER, share(area.height, 0.4));
  const [agents, screen] = splitRows(area, area.height - listHeight);
  return { agents, screen };
}

/** The text to be confirmed comes first. The fleet stays in view if there is room left for it. */
function arrangeConfirm(body: Rect, wants: Wants): Layout {
  const height = Math.max(wants.confirmRows + BORDER, MIN_PANEL_HEIGHT);
  if (body.height - height < 2 * MIN_PANEL_HEIGHT) return { confirm: body };
  const [fleet, confirm] = splitRows(body, height);
  return { ...arrangeFleet(fleet, wants), confirm };
}

function arrangeTyping(body: Rect): Layout {
  const [banner, screen] = splitRows(body, body.height - 1);
  return { banner, screen };
}

function arrangeBody(body: Rect, wants: Wants): Layout {
  const { focus, agentCount, receiptRows, composerRows } = wants;
  if (focus === 'help' || focus === 'inbox' || focus === 'detail') return { [focus]: body };
  if (focus === 'confirm') return arrangeConfirm(body, wants);
  if (focus === 'typing') return arrangeTyping(body);
  // With no agents, the advice on how to start one takes the place of the composer.
  if (agentCount === 0 && focus === 'agents' && (receiptRows === 0 || body.height < 2 * STACKED_HEIGHT)) {
    return { welcome: body };
  }

  const composerHeight = clamp(
    composerRows + BORDER,
    MIN_PANEL_HEIGHT,
    Math.max(share(body.height, 0.4), MIN_PANEL_HEIGHT),
  );
  const [upper, input] = splitRows(body, focus === 'prompt' ? MIN_PANEL_HEIGHT : composerHeight);
  const bottom: Layout = focus === 'prompt' ? { prompt: input } : { composer: input };
  if (wants.conversation || focus === 'conversation') return { conversation: upper, ...bottom };
  // A minimum height keeps the first few receipts from moving the panels above them.
  const wanted = Math.max(receiptRows + BORDER, share(upper.height, 0.28), MIN_PANEL_HEIGHT);
  const allowed = Math.max(share(upper.height, 0.45), MIN_PANEL_HEIGHT);
  const roomForBoth = upper.height >= 2 * MIN_PANEL_HEIGHT;
  if (focus === 'receipts' && (wanted > allowed || !roomForBoth)) return { receipts: body };
  if (!roomForBoth) return { ...arrangeFleet(upper, wants), ...bottom };

  const [fleet, receipts] = splitRows(upper, Math.min(wanted, allowed));
  return { ...arrangeFleet(fleet, wants), receipts, ...bottom };
}

/** null where the terminal is too small for the deck. */
export function arrange(size: Size, wants: Wants): Layout | null {
  if (size.width < SMALLEST.width || size.height < SMALLEST.height) return null;
  const [header, belowHeader] = splitRows({ x: 0, y: 0, ...size }, size.height - 1);
  const [alarms, belowAlarms] = splitRows(belowHeader, belowHeader.height - wants.alarmRows);
  const [aboveFooter, footer] = splitRows(belowAlarms, 1);
  const noticeRows = Math.min(wants.noticeRows, MAX_NOTICE_ROWS, aboveFooter.height - 2 * MIN_PANEL_HEIGHT);
  const [body, notice] = splitRows(aboveFooter, noticeRows);
  return {
    header,
    ...(alarms.height > 0 && { alarms }),
    ...arrangeBody(body, wants),
    ...(notice.height > 0 && { notice }),
    footer,
  };
}
