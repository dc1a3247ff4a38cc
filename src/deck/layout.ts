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
  | 'track'
  | 'plans'
  | 'dialog'
  | 'help';

/** The size that each panel's content needs, in cells inside its border. */
export interface Wants {
  focus: Focus;
  /** The panel that a question is asked from. It stays in view. */
  under?: Focus;
  agentCount: number;
  agentsWidth: number;
  agentRows: number;
  /** Those of `agentRows` that are in trouble or selected. They come before the preview and the receipts. */
  pinnedRows: number;
  receiptRows: number;
  /** Those of `receiptRows` that are new or need the operator. A long list takes the room of the others. */
  currentReceiptRows: number;
  /** None unless the selected agent is at a dialog that a key can answer. */
  dialogRows: number;
  composerRows: number;
  confirmRows: number;
  noticeRows: number;
  alarmRows: number;
  /** A conversation is open, and takes the place of the fleet and the receipts. */
  conversation?: boolean;
}

/** Each focus but `typing` has a panel of its name. */
export type Region =
  Exclude<Focus, 'typing'> | 'header' | 'alarms' | 'screen' | 'welcome' | 'banner' | 'notice' | 'footer';

/** The visible regions. They cover the terminal, and never overlap. */
export type Layout = Partial<Record<Region, Rect>>;

export const SMALLEST: Size = { width: 40, height: 12 };
export const MAX_COMPOSER_ROWS = 12;

const FILLING_THE_BODY: Focus[] = ['help', 'inbox', 'detail', 'track', 'plans', 'dialog'];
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

/** The width of the agent list's panel, in a terminal this wide. */
export function agentPanelWidth(width: number, agentsWidth: number): number {
  if (width < SIDE_BY_SIDE_WIDTH) return width;
  return clamp(agentsWidth + BORDER, share(width, 0.3), share(width, 0.66));
}

function arrangeFleet(area: Rect, { agentCount, agentsWidth, agentRows, pinnedRows }: Wants): Layout {
  if (agentCount === 0) return { welcome: area };
  if (area.width >= SIDE_BY_SIDE_WIDTH) {
    const width = agentPanelWidth(area.width, agentsWidth);
    return { agents: { ...area, width }, screen: { ...area, x: width, width: area.width - width } };
  }
  const usual = clamp(agentRows + BORDER, MIN_PANEL_HEIGHT, share(area.height, 0.5));
  const listHeight = Math.max(usual, pinnedRows + BORDER);
  if (area.height < STACKED_HEIGHT || area.height - listHeight < STACKED_HEIGHT / 2) return { agents: area };
  const [agents, screen] = splitRows(area, area.height - listHeight);
  return { agents, screen };
}

/** The panel that a question is about, where that is not the fleet. */
function askedFrom(area: Rect, wants: Wants): Layout | null {
  const { focus, under } = wants;
  if (!under || (focus !== 'confirm' && focus !== 'prompt')) return null;
  if (under === 'receipts') return arrangeReceipts(area, { ...wants, focus: under }) ?? { receipts: area };
  return FILLING_THE_BODY.includes(under) ? { [under]: area } : null;
}

/** The text to be confirmed comes first. What it is about stays in view if there is room left. */
function arrangeConfirm(body: Rect, wants: Wants): Layout {
  const height = Math.max(wants.confirmRows + BORDER, MIN_PANEL_HEIGHT);
  if (body.height - height < 2 * MIN_PANEL_HEIGHT) return { confirm: body };
  const [upper, confirm] = splitRows(body, height);
  return { ...(askedFrom(upper, wants) ?? arrangeFleet(upper, wants)), confirm };
}

function arrangeTyping(body: Rect): Layout {
  const [banner, screen] = splitRows(body, body.height - 1);
  return { banner, screen };
}

function arrangeReceipts(area: Rect, wants: Wants): Layout | null {
  const { focus, agentRows, pinnedRows, receiptRows, currentReceiptRows } = wants;
  // A minimum height keeps the first few receipts from moving the panels above them.
  const wanted = Math.max(receiptRows + BORDER, share(area.height, 0.28), MIN_PANEL_HEIGHT);
  const allowed = Math.max(share(area.height, 0.45), MIN_PANEL_HEIGHT);
  const roomForBoth = area.height >= 2 * MIN_PANEL_HEIGHT;
  if (focus === 'receipts' && (wanted > allowed || !roomForBoth)) return null;

  const besideList = area.height - agentRows - BORDER;
  const needed = focus === 'receipts' ? wanted : currentReceiptRows && currentReceiptRows + BORDER;
  const besideTrouble = Math.max(area.height - pinnedRows - BORDER, MIN_PANEL_HEIGHT);
  const most = focus === 'receipts' ? allowed : Math.min(allowed, besideTrouble);
  const height = Math.min(Math.max(besideList, needed), wanted, most);
  if (!roomForBoth || height < MIN_PANEL_HEIGHT) return arrangeFleet(area, wants);
  const [fleet, receipts] = splitRows(area, height);
  return { ...arrangeFleet(fleet, wants), receipts };
}

/** A dialog takes the place of the idle composer, and then as much as it needs of the receipts and the fleet. */
function arrangeDialog(body: Rect, wants: Wants, isWhole: boolean): Layout {
  const height = isWhole ? wants.dialogRows + BORDER : Math.max(share(body.height, 0.4), MIN_PANEL_HEIGHT);
  if (body.height - height < MIN_PANEL_HEIGHT) return { dialog: body };
  const [upper, dialog] = splitRows(body, height);
  return { ...arrangeReceipts(upper, wants), dialog };
}

function arrangeBody(body: Rect, wants: Wants): Layout {
  const { focus, agentCount, receiptRows, composerRows } = wants;
  if (FILLING_THE_BODY.includes(focus)) return { [focus]: body };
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
  const above = askedFrom(upper, wants) ?? arrangeReceipts(upper, wants);
  return above ? { ...above, ...bottom } : { receipts: body };
}

/** On a phone, one row would have room for only three keys. */
export function footerRows({ width, height }: Size): number {
  return width < SIDE_BY_SIDE_WIDTH && height >= 2 * STACKED_HEIGHT ? 2 : 1;
}

/** null where the terminal is too small for the deck. */
export function arrange(size: Size, wants: Wants): Layout | null {
  if (size.width < SMALLEST.width || size.height < SMALLEST.height) return null;
  const [header, belowHeader] = splitRows({ x: 0, y: 0, ...size }, size.height - 1);
  const [alarms, belowAlarms] = splitRows(belowHeader, belowHeader.height - wants.alarmRows);
  const [aboveFooter, footer] = splitRows(belowAlarms, footerRows(size));
  const hasDialog = wants.focus === 'agents' && wants.dialogRows > 0;
  // A notice never cuts a dialog short, and a dialog always leaves a row to say why a key was ignored.
  const besideDialog = hasDialog ? aboveFooter.height - wants.dialogRows - BORDER : 0;
  const noticeRows = Math.min(
    wants.noticeRows,
    besideDialog > 0 ? besideDialog : MAX_NOTICE_ROWS,
    MAX_NOTICE_ROWS,
    aboveFooter.height - 2 * MIN_PANEL_HEIGHT,
  );
  const [body, notice] = splitRows(aboveFooter, noticeRows);
  return {
    header,
    ...(alarms.height > 0 && { alarms }),
    ...(hasDialog ? arrangeDialog(body, wants, besideDialog > 0) : arrangeBody(body, wants)),
    ...(notice.height > 0 && { notice }),
    footer,
  };
}
