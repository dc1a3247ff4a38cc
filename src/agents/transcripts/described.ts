import type { ProfileData } from '../profile.ts';
import { isShared, locateDescribed, namingFiles } from './described-store.ts';
import { entryFrom, markFrom, refusalFrom, TOOL_CALL, type TranscriptFormat, timeIn } from './format.ts';

/** A profile's `[transcript]` table. */
export type Description = NonNullable<ProfileData['transcript']>;
type RecordKind = NonNullable<Description['tool']>;

/** Where several fit a record, the first wins, so `answered` can be any end of a turn that is not a bad one. */
const MARKS = ['failed', 'interrupted', 'retrying', 'rewound', 'joined', 'began', 'answered'] as const;

/** The reader of a JSONL transcript that a profile describes. */
export function describedFormat(description: Description): TranscriptFormat {
  const { prompt, answer, tool, refused, other, time, busy, records, writtenLate } = description;
  const markOf = (record: unknown) => MARKS.find((name) => fits(record, description[name]));
  return {
    locate: (agent) => locateDescribed(description, agent),
    isShared: () => isShared(description),
    isBusy: busy && ((agent) => namingFiles(description, agent).some(({ fields }) => fits(fields, busy))),
    records,
    isLate: writtenLate,
    // Each prompt is written with its own turn, so one that follows another has not joined it.
    marksJoins: writtenLate,

    read(record) {
      const at = timeIn(record, time);
      if (fits(record, refused)) return refusalFrom(wordsOf(record, refused), at);
      if (fits(record, prompt)) return entryFrom('user', wordsOf(record, prompt), at);
      if (fits(record, tool)) return TOOL_CALL;
      return fits(record, answer) ? entryFrom('agent', wordsOf(record, answer), at) : undefined;
    },

    mark(record) {
      const name = markOf(record);
      return name && markFrom(name, timeIn(record, time), wordsOf(record, description[name]));
    },
    marksAnswers: description.answered !== undefined,
    abortsAtExit: true,

    knows: (record) =>
      other ? fits(record, other) || markOf(record) !== undefined : typeof record === 'object',
  };
}

function fits(record: unknown, kind: Pick<RecordKind, 'when'> | undefined): boolean {
  const holds = ({ path, match }: RecordKind['when'][number]): boolean =>
    valuesAt(record, path).some((value) => typeof value !== 'object' && match.test(String(value)));
  return kind?.when.every(holds) ?? false;
}

function wordsOf(record: unknown, kind: RecordKind | undefined): string {
  const words = (kind?.text && entryFrom('user', valuesAt(record, kind.text), undefined)?.text) ?? '';
  return withoutMatches(words, kind?.trim);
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
