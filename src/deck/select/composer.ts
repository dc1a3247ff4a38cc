import type { Forecast } from '../../api/forecast.ts';
import { bufferOf } from '../editor/editor.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import { composerRecipients, findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';

/** The recipients to whom a send would do the same. */
export interface ForecastGroup extends Forecast {
  names: string[];
}

export interface ComposerView {
  to: { name: string; gone: boolean }[];
  /** The worst first. */
  forecasts: ForecastGroup[];
  /** How many of the last rows are kept for them. */
  forecastRows: number;
  rows: string[];
  lineCount: number;
  empty: boolean;
  namingFile: boolean;
}

/** The border and a space, on each side. A cursor at the end of a full row sits in the space. */
export const COMPOSER_INSET = 2;

const WORST_FIRST: Forecast['way'][] = ['inbox', 'queued', 'typed now'];
/** Beyond this many rows of forecasts, the text itself would have no room. */
const MAX_FORECAST_ROWS = 4;

export function composerWidth({ size }: DeckState): number {
  return Math.max(size.width - 2 * COMPOSER_INSET, 1);
}

/** The rows of text, followed by a blank one for each forecast that needs a row. */
export function composerViewport(state: DeckState, height: number): Viewport {
  const editor = (state.focus === 'composer' && state.filePrompt) || state.editor;
  const reserved = Math.min(forecastRows(state), height - 1);
  const { rows, cursor } = viewport(bufferOf(editor), {
    width: composerWidth(state),
    height: height - reserved,
  });
  return { rows: [...rows, ...Array.from({ length: reserved }, () => '')], cursor };
}

/** One forecast fits in the border. Several get a row each. */
function forecastRows(state: DeckState): number {
  const { length } = state.focus === 'composer' ? forecastsOf(state) : [];
  return length > 1 ? Math.min(length, MAX_FORECAST_ROWS) : 0;
}

export function isOnEdgeRow(state: DeckState, edge: 'top' | 'bottom'): boolean {
  const { rows, cursor } = viewport(bufferOf(state.editor), { width: composerWidth(state), height: 3 });
  return cursor.y === (edge === 'top' ? 0 : rows.length - 1);
}

export function selectComposer(state: DeckState, height: number): ComposerView {
  const { text } = bufferOf(state.editor);
  const to = composerRecipients(state).map((ref) => {
    const agent = findAgent(state, ref);
    return { name: (agent ?? ref).name, gone: !agent };
  });
  return {
    to,
    forecasts: forecastsOf(state),
    forecastRows: Math.min(forecastRows(state), height - 1),
    rows: composerViewport(state, height).rows,
    lineCount: text.split('\n').length,
    empty: !text,
    namingFile: state.focus === 'composer' && state.filePrompt !== null,
  };
}

function forecastsOf(state: DeckState): ForecastGroup[] {
  const { text } = bufferOf(state.editor);
  const forecasts = new Map<string, ForecastGroup>();
  for (const agent of composerRecipients(state).flatMap((ref) => findAgent(state, ref) ?? [])) {
    const forecast = state.forecast(agent, text);
    const key = `${forecast.way} ${forecast.why}`;
    forecasts.set(key, { ...forecast, names: [...(forecasts.get(key)?.names ?? []), agent.name] });
  }
  return [...forecasts.values()].sort((a, b) => WORST_FIRST.indexOf(a.way) - WORST_FIRST.indexOf(b.way));
}

/** For where there is no room for reasons: how many recipients go each way. */
export function countByWay(forecasts: ForecastGroup[]): [way: ForecastGroup['way'], count: number][] {
  const counts = new Map<ForecastGroup['way'], number>();
  for (const { way, names } of forecasts) counts.set(way, (counts.get(way) ?? 0) + names.length);
  return [...counts];
}
