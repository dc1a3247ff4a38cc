import type { Forecast } from '../../api/plans.ts';
import { groupBy } from '../../system/collections.ts';
import { agentOf, readingOf } from '../agents/slice.ts';
import { textOf } from '../editor/editor.ts';
import { viewport } from '../editor/wrapping.ts';
import { type Point, textWidth } from '../geometry.ts';
import { memoise, roomIn } from '../shared/slice.ts';
import { dim, type Line, type Phrase, separated, type Tone } from '../text/line.ts';
import { type PanelView, titlePhrase } from '../text/panel.ts';
import { wrapAtMost } from '../text/wrap.ts';
import { formViewport } from './form.ts';
import { describeSettings, isScheduled } from './send-settings.ts';
import { type ComposerState, recipientsOf } from './slice.ts';

/** The recipients to whom a send would do the same. */
interface ForecastGroup extends Forecast {
  names: string[];
}

interface ComposerView extends PanelView {
  lines: Line[];
  cursor: Point;
}

/** None is green, and none is in the past tense, because nothing has been delivered yet. */
const WAYS: Record<Forecast['way'], { tone: Tone; words: string; brief: string }> = {
  inbox: { tone: 'magenta', words: 'will wait in the inbox', brief: 'to the inbox' },
  queued: { tone: 'yellow', words: 'will be queued', brief: 'to queue' },
  typed: { tone: 'plain', words: 'will be typed', brief: 'to type' },
};
const WORST_FIRST = Object.keys(WAYS);
/** Beyond this many rows of forecasts, the text itself would have no room. */
const MAX_FORECAST_ROWS = 4;
const MAX_SETTINGS_ROWS = 2;
const PLACEHOLDER = 'Press Enter to write a message.';

const forecastsOf = memoise((state: ComposerState): ForecastGroup[] => {
  if (isScheduled(state.settings)) return [{ way: 'inbox', why: 'planned', names: [] }];
  const groups = new Map<string, ForecastGroup>();
  for (const agent of recipientsOf(state).flatMap((ref) => agentOf(state, ref) ?? [])) {
    const reading = agent.state === 'busy' ? readingOf(state, agent.key) : undefined;
    const forecast = state.forecast(agent, textOf(state.editor), reading);
    const key = `${forecast.way} ${forecast.why}`;
    groups.set(key, { ...forecast, names: [...(groups.get(key)?.names ?? []), agent.name] });
  }
  return [...groups.values()].sort((a, b) => WORST_FIRST.indexOf(a.way) - WORST_FIRST.indexOf(b.way));
});

function inWords({ way, why }: Forecast): Phrase {
  const { tone, words } = WAYS[way];
  return { text: why ? `${words}: ${why}` : words, tone };
}

/** For where there is no room for reasons: how many recipients go each way. */
function inNumbers(groups: ForecastGroup[]): Phrase[] {
  return [...groupBy(groups, ({ way }) => WAYS[way])].map(([{ tone, brief }, same]) => ({
    text: `${same.flatMap(({ names }) => names).length} ${brief}`,
    tone,
  }));
}

/** The rows under the text, about how it will be sent. */
export function remarksOf(state: ComposerState): Phrase[] {
  const { settings, editor, focus, now, size } = state;
  const when = describeSettings(settings, now);
  const rows = when ? wrapAtMost(MAX_SETTINGS_ROWS, `→ ${when}`, textWidth(size)) : [];
  const remarks = rows.map((text): Phrase => ({ text, tone: 'magenta' }));
  const text = textOf(editor);
  if (settings.slash) return [...remarks, { text: "→ runs as the agent's own command", tone: 'cyan' }];
  if (focus !== 'composer' || !state.getsPrefix(text, false)) return remarks;
  const remedy = text.startsWith('/') ? '; ctrl-r makes it a command' : '';
  return [...remarks, { text: `→ gets "Note:" first, so it is read and not run${remedy}`, tone: 'yellow' }];
}

/** What the composer shows in at most `height` rows. The text keeps one. Remarks come next, and then forecasts. */
export function selectComposer(
  state: ComposerState,
  height: number = roomIn(state, 'composer').height,
): ComposerView {
  const isFocused = state.focus === 'composer';
  if (isFocused && state.form) {
    const { rows, cursor } = formViewport(state, state.form, height);
    return { title: 'Options for this message', focused: true, lines: rows, cursor };
  }
  const remarks = remarksOf(state).slice(0, Math.max(height - 1, 0));
  const forecasts = forecastsOf(state);
  // One forecast fits in the border. Several get a row each.
  const ownRows =
    isFocused && forecasts.length > 1 ? Math.min(MAX_FORECAST_ROWS, height - 1 - remarks.length) : 0;
  const below = [
    ...remarks.map((remark) => [remark]),
    ...forecasts
      .slice(0, ownRows)
      .map((group) => [dim('→ '), inWords(group), dim(` · ${group.names.join(', ')}`)]),
  ];
  const box = { width: textWidth(state.size), height: height - below.length };
  const { rows, cursor } = viewport(state.editor.buffer, box);
  const text = isFocused || textOf(state.editor) ? rows : [PLACEHOLDER];
  const lineCount = textOf(state.editor).split('\n').length;
  return {
    title: recipientsTitle(state, isFocused),
    focused: isFocused,
    lines: [...text.map((row) => [isFocused ? { text: row } : dim(row)]), ...below],
    cursor,
    notes: [
      lineCount > 1 && `${lineCount} lines`,
      ...(forecasts.length > 1 ? inNumbers(forecasts.slice(ownRows)) : forecasts.map(inWords)),
    ],
  };
}

/** The count comes first, because a long list of names is cut short. */
function recipientsTitle(state: ComposerState, isFocused: boolean): Line {
  const names = recipientsOf(state).map((ref): Phrase => {
    const agent = agentOf(state, ref);
    return agent ? titlePhrase(agent.name, isFocused) : { text: `${ref.name} (gone)`, tone: 'red' };
  });
  const lead = titlePhrase(names.length > 1 ? `To ${names.length}: ` : 'To ', isFocused);
  return [lead, ...separated(names, { text: ', ' })];
}
