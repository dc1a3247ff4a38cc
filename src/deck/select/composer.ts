import type { Forecast } from '../../api/forecast.ts';
import { bufferOf, textOf } from '../editor/editor.ts';
import { describeSettings, hasPlan } from '../editor/send-settings.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import type { Point } from '../geometry.ts';
import { composerRecipients, findAgent } from '../store/agent-refs.ts';
import type { DeckState } from '../store/state.ts';
import type { Tone } from '../text/tone.ts';
import { firstRows, wrapLine } from '../text/wrap.ts';
import { type FormRow, selectPlanForm } from './plan-form.ts';
import { readingOf } from './reading.ts';

/** The recipients to whom a send would do the same. */
export interface ForecastGroup extends Forecast {
  names: string[];
}

/** A row under the text, about how it will be sent. */
interface Remark {
  text: string;
  tone: Tone;
}

export interface ComposerView {
  to: { name: string; gone: boolean }[];
  /** The worst first. */
  forecasts: ForecastGroup[];
  /** How many of them get a row of their own. The rest go in the border. */
  forecastRows: number;
  remarks: Remark[];
  rows: string[];
  /** It takes the place of the text while it is open. */
  form: FormRow[] | null;
  lineCount: number;
  empty: boolean;
  namingFile: boolean;
}

/** The border and a space, on each side. A cursor at the end of a full row sits in the space. */
export const COMPOSER_INSET = 2;

const WORST_FIRST: Forecast['way'][] = ['inbox', 'queued', 'typed'];
/** Beyond this many rows of forecasts, the text itself would have no room. */
const MAX_FORECAST_ROWS = 4;
const MAX_SETTINGS_ROWS = 2;

export function composerWidth({ size }: DeckState): number {
  return Math.max(size.width - 2 * COMPOSER_INSET, 1);
}

function textViewport(state: DeckState, height: number): Viewport {
  const editor = (state.focus === 'composer' && state.filePrompt) || state.editor;
  return viewport(bufferOf(editor), { width: composerWidth(state), height });
}

/** The text keeps one row. The remarks come next, and then the forecasts. */
function belowText(state: DeckState, height: number): Pick<ComposerView, 'remarks' | 'forecastRows'> {
  const remarks = remarksOf(state).slice(0, Math.max(height - 1, 0));
  return { remarks, forecastRows: Math.min(forecastRows(state), height - 1 - remarks.length) };
}

/** How many rows the composer fills of this many, and where its cursor is. */
export function composerExtent(state: DeckState, height: number): { rows: number; cursor: Point } {
  const form = selectPlanForm(state, height);
  if (form) return { rows: form.rows.length, cursor: form.cursor };
  const { remarks, forecastRows } = belowText(state, height);
  const { rows, cursor } = textViewport(state, height - remarks.length - forecastRows);
  return { rows: rows.length + remarks.length + forecastRows, cursor };
}

function remarksOf(state: DeckState): Remark[] {
  const { settings, editor, focus, now } = state;
  const width = composerWidth(state);
  const when = describeSettings(settings, now);
  const rows = when ? firstRows(wrapLine(`→ ${when}`, width), MAX_SETTINGS_ROWS, width) : [];
  const remarks = rows.map((text): Remark => ({ text, tone: 'magenta' }));
  const text = textOf(editor);
  if (settings.slash) return [...remarks, { text: "→ runs as the agent's own command", tone: 'cyan' }];
  if (focus !== 'composer' || !state.getsPrefix(text, false)) return remarks;
  const remedy = text.startsWith('/') ? '; ctrl-r makes it a command' : '';
  return [...remarks, { text: `→ gets "Note:" first, so it is read and not run${remedy}`, tone: 'yellow' }];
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
  const below = belowText(state, height);
  return {
    to,
    forecasts: forecastsOf(state),
    ...below,
    rows: textViewport(state, height - below.remarks.length - below.forecastRows).rows,
    form: selectPlanForm(state, height)?.rows ?? null,
    lineCount: text.split('\n').length,
    empty: !text,
    namingFile: state.focus === 'composer' && state.filePrompt !== null,
  };
}

function forecastsOf(state: DeckState): ForecastGroup[] {
  const { text } = bufferOf(state.editor);
  if (hasPlan(state.settings)) return [{ way: 'inbox', why: 'planned', names: [] }];
  const forecasts = new Map<string, ForecastGroup>();
  for (const agent of composerRecipients(state).flatMap((ref) => findAgent(state, ref) ?? [])) {
    const forecast = state.forecast(
      agent,
      text,
      agent.state === 'busy' ? readingOf(state, agent.key) : undefined,
    );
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
