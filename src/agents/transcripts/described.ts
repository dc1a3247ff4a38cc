import type { Description } from '../format/transcript.ts';
import { isShared, locateDescribed, namingFiles } from './described-location.ts';
import {
  end,
  failed,
  GOAL,
  type PromptKind,
  prompt,
  refusal,
  report,
  type TranscriptEvent,
  taskEnded,
  taskStarted,
  toolCall,
  words,
} from './events.ts';
import type { TranscriptFormat } from './format.ts';
import { textIn, timeIn } from './record.ts';

type RecordKind = NonNullable<Description['tool']>;

/** Where several fit a record, the first wins, so `answered` can be any end of a turn that is not a bad one. */
const MARKS = ['cut', 'failed', 'interrupted', 'retrying', 'rewound', 'joined', 'began', 'answered'] as const;

/** The reader of a JSONL transcript that a profile describes. */
export function describedFormat(description: Description): TranscriptFormat {
  const { other, busy, records, writtenLate } = description;
  return {
    locate: (agent) => locateDescribed(description, agent),
    isShared: () => isShared(description),
    isBusy: busy && ((agent) => namingFiles(description, agent).some(({ fields }) => fits(fields, busy))),
    records,
    isLate: writtenLate,
    mayLackEnds: writtenLate || !(description.answered && description.failed && description.interrupted),
    decoder: () => (record) => eventsOf(description, record),
    knows: (record) => (other ? fits(record, other) : typeof record === 'object'),
  };
}

function eventsOf(description: Description, record: unknown): TranscriptEvent[] {
  const at = timeIn(record, description.time);
  const mark = MARKS.find((name) => fits(record, description[name]));
  const kind = mark === 'joined' ? mark : mark === 'began' ? 'new' : unmarkedKind(description);
  const ofTasks = taskEventsOf(description, record, kind, at);
  if (ofTasks.length > 0) return ofTasks;
  const said = saidIn(description, record, mark === 'began' ? 'joined' : kind, at);
  if (!mark) return said;
  const text = wordsOf(record, description[mark]).trim();
  if (mark === 'began') return [{ is: 'start', at }, ...said];
  if (mark === 'joined') return [...said, { is: 'progress', at }];
  if (mark === 'rewound') return [...said, { is: 'rewind', at }];
  if (mark === 'retrying') return [...said, { is: 'retry', text, at }];
  // Cline writes an error as it does a reply.
  if (mark === 'failed' && description.failed?.text === description.answer?.text) return end(mark, at, text);
  if (mark === 'cut') return [...said, ...failed(at, text || 'the reply was cut short', 'cut')];
  // A profile does not say whether its agent records an exit as an interrupt.
  return [...said, ...end(mark === 'interrupted' ? 'aborted' : mark, at, text)];
}

/** A prompt may have joined the turn before it only if that turn's failure would have been recorded by then. */
function unmarkedKind({ failed, writtenLate }: Description): PromptKind {
  return failed && !writtenLate ? 'unmarked' : 'new';
}

function taskEventsOf(
  description: Description,
  record: unknown,
  kind: PromptKind,
  at: unknown,
): TranscriptEvent[] {
  const idsOf = (key: 'shellStarted' | 'taskStarted' | 'taskEnded' | 'reported'): string[] =>
    description[key]
      .filter((each) => fits(record, each))
      .flatMap(({ id }) => (id ? valuesAt(record, id).map(String) : GOAL));
  const reported = idsOf('reported');
  return [
    ...idsOf('shellStarted').flatMap((id) => taskStarted('shell', id, at)),
    ...idsOf('taskStarted').flatMap((id) => taskStarted(id === GOAL ? 'goal' : 'subagent', id, at)),
    ...idsOf('taskEnded').flatMap((id) => taskEnded('reports', id, at)),
    ...(reported.length > 0 ? report(reported, at, kind) : []),
  ];
}

function saidIn(description: Description, record: unknown, kind: PromptKind, at: unknown): TranscriptEvent[] {
  const { refused, tool, answer, answered } = description;
  if (fits(record, refused)) return refusal(wordsOf(record, refused), at);
  if (fits(record, description.prompt)) return prompt(kind, wordsOf(record, description.prompt), at);
  if (fits(record, tool)) return toolCall(at, fits(record, answer) ? wordsOf(record, answer) : '');
  return fits(record, answer) ? words(answered ? 'message' : 'maybe-last', wordsOf(record, answer), at) : [];
}

function fits(record: unknown, kind: Pick<RecordKind, 'when'> | undefined): boolean {
  const holds = ({ path, match }: RecordKind['when'][number]): boolean =>
    valuesAt(record, path).some((value) => typeof value !== 'object' && match.test(String(value)));
  return kind?.when.every(holds) ?? false;
}

function wordsOf(record: unknown, kind: RecordKind | undefined): string {
  return withoutMatches(kind?.text ? textIn(valuesAt(record, kind.text)) : '', kind?.trim);
}

/** One match at a time, since a copy of a user's pattern with the flag `g` would have no time limit. */
function withoutMatches(text: string, trim: RegExp | undefined): string {
  let [before, after] = ['', text];
  while (trim && after !== before) [before, after] = [after, after.replace(trim, '')];
  return after;
}

/** A path goes into every item of a list: `content.type` is the type of each block. */
function valuesAt(record: unknown, path: string): unknown[] {
  const fieldOf = (value: unknown, key: string): unknown =>
    typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : null;
  return path
    .split('.')
    .reduce<unknown[]>((values, key) => values.flatMap((value) => fieldOf(value, key) ?? []), [record]);
}
