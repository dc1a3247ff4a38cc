import { createHash } from 'node:crypto';
import { basename, extname } from 'node:path';
import { lettersOf, withoutInvisibles } from '../../system/text.ts';
import { isTable, type Table } from '../format/merge.ts';
import { transcript } from '../format/transcript.ts';
import { describedFormat } from '../transcripts/described.ts';
import { listAt, parseRecord, timeIn } from '../transcripts/record.ts';
import { anyOf, like } from './patterns.ts';
import type { Recording, SavedFile } from './recording.ts';

/** A value such as `user` or `item_completed`, as against an id, a time or a sentence. */
const KIND = /^[a-z_][a-z_./-]{0,31}$/i;
const [EARLIEST, LATEST] = [Date.UTC(2020, 0), Date.UTC(2100, 0)];

/** A field of a record, by its dotted path. The items of a list share one. */
interface Field {
  at: number;
  path: string;
  value: unknown;
}

/** The table `transcript`, for a file from which the real reader then gets each prompt, and one answer to it. */
export function learnTranscript(recording: Recording, answer: string): Table | undefined {
  const found = answer ? recording.files.map((file) => describe(file, recording, answer)) : [];
  return found.find((each) => each?.time) ?? found.find(Boolean);
}

function describe(file: SavedFile, { turns, process }: Recording, answer: string): Table | undefined {
  const whole = parseRecord(file.text);
  const list = isTable(whole) ? Object.keys(whole).find((key) => listAt(whole, key).length > 2) : undefined;
  const all = list ? listAt(whole, list) : file.text.split('\n').map(parseRecord);
  const texts = turns.map(({ text }) => text);
  const has =
    (text = '') =>
    ({ value }: Field) =>
      typeof value === 'string' && value.includes(text);
  const records = all.slice(all.findIndex((record) => fieldsOf(record).some(has(texts[0]))));
  const fields = records.flatMap((record, at) => fieldsOf(record, at));
  const seconds = fields.filter(has(texts[1]));
  const answers = fields.filter(
    ({ value }) => typeof value === 'string' && lettersOf(value).includes(lettersOf(answer)),
  );
  // A message may be recorded as it is queued, and again as it is taken. That one is the later, and looks like an answer.
  const pairs = answers
    .flatMap((said) =>
      fields
        .filter((field) => field.at < said.at && has(texts[0])(field))
        .reverse()
        .map((asked) => ({ asked, said })),
    )
    .sort((a, b) => Number(b.asked.path === b.said.path) - Number(a.asked.path === a.said.path));

  const descriptions = pairs.map(({ asked, said }) => {
    const again = seconds.filter(({ path }) => path === asked.path);
    const wrappers = [asked, ...again].flatMap(({ value }, at) =>
      String(value).split(texts[Math.min(at, 1)] ?? ''),
    );
    // Claude puts a folded paste between tags, and Reasonix between rows that give its number.
    const trims = wrappers
      .filter((each) => each.trim())
      .map((each) => like(each.trim()).replace(/"[^"]*"/g, '"[^"]*"'));
    const times = fields.filter(({ at, value }) => at === asked.at && isTime(value)).map(({ path }) => path);
    const time = times.find((path) => !path.includes('.')) ?? times[0];
    return {
      ...placeOf(file, all[0], process),
      ...(list && { records: list, written_late: true }),
      ...(time && { time }),
      prompt: {
        when: { ...kindOf(asked, said, fields), [asked.path]: '/\\S/' },
        text: asked.path,
        ...(trims.length > 0 && { trim: `/${anyOf(trims)}/` }),
      },
      answer: { when: kindOf(said, asked, fields), text: said.path },
    };
  });
  return descriptions.find((description) => {
    const { data } = transcript.safeParse(description);
    const events = data ? records.flatMap(describedFormat(data).decoder()) : [];
    const read = events.map((event) => (event.is === 'prompt' ? withoutInvisibles(event.text) : event.is));
    return read.join() === texts.flatMap((text) => [withoutInvisibles(text), 'words']).join();
  });
}

function fieldsOf(value: unknown, at = 0, path = ''): Field[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldsOf(item, at, path));
  if (!isTable(value)) return [{ at, path, value }];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, at, path ? `${path}.${key}` : key));
}

/** The fields that tell this record from the `other`, and from every kind that has its text in the same place. */
function kindOf(own: Field, other: Field, fields: Field[]): Table {
  const kinds = fields.filter(
    ({ path, value }) => path !== own.path && typeof value === 'string' && KIND.test(value),
  );
  const alike = fields.filter(({ path }) => path === own.path).map(({ at }) => at);
  const differs = ({ path, value }: Field, at: number): boolean => {
    const values = kinds.filter((each) => each.at === at && each.path === path).map((each) => each.value);
    return values.length > 0 && !values.includes(value);
  };
  const telling = kinds.filter(
    (kind) => kind.at === own.at && [other.at, ...alike].some((at) => differs(kind, at)),
  );
  return Object.fromEntries(telling.map(({ path, value }) => [path, value]));
}

function isTime(value: unknown): boolean {
  const time = /^\d{4}-\d\d-\d\dT|^\d+(\.\d+)?$/.test(String(value))
    ? timeIn({ value }, ['value'])
    : undefined;
  return time !== undefined && time > EARLIEST && time < LATEST;
}

/** The keys that find the transcript of any agent of this kind, and tie it to its pane. */
function placeOf(
  { path, isOpen }: SavedFile,
  first: unknown,
  { pids, cwd, home }: Recording['process'],
): Table {
  const hash = createHash('sha256').update(cwd).digest('hex');
  const root = [home, cwd].sort((a, b) => b.length - a.length).find((each) => path.startsWith(`${each}/`));
  const parts = path.slice(root ? root.length + 1 : 0).split('/');
  const general = parts.map((part, at) => {
    const ending = at === parts.length - 1 ? extname(part) : '';
    const pid = pids.find((each) => part.match(/[^\W_]+/g)?.includes(String(each)));
    const digest = part.match(/[\da-f]{8,}/g)?.find((each) => hash.startsWith(each));
    if (pid) return part.replace(String(pid), '{pid}').replace(/[\da-f-]*\d[\da-fTZ-]{3,}/g, '*');
    if (part === cwd.replace(/[^a-zA-Z\d]/g, '-')) return '{cwd_slug}';
    if (digest) return `*{cwd_sha256:${digest.length}}*${ending}`;
    const isOwn = /\d.*\d/.test(part) || (!part.startsWith('.') && part.includes(basename(cwd)));
    return isOwn ? `*${/(\.[a-z]+)+$/.exec(ending && part)?.[0] ?? ''}` : part;
  });
  const files = `${root === home ? '~/' : ''}${general.join('/')}`;
  const folder = fieldsOf(first).find(({ value }) => value === cwd)?.path;
  return {
    ...(root === cwd && root !== home && { folder: '.' }),
    files,
    ...(isOpen ? { held_open: true } : folder && { cwd: folder }),
  };
}
