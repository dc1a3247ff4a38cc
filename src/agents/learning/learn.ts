import type { Frame } from '../../system/ansi/frame.ts';
import { classifyAs } from '../classify.ts';
import { isTable, merge, type Table } from '../format/merge.ts';
import type { FrameLabel } from '../frame-file.ts';
import type { Profile } from '../profile.ts';
import { holds, learnBox } from './box.ts';
import { echoesMarker, findsEcho, learnConversation } from './conversation.ts';
import { profileFrom } from './patterns.ts';
import type { Recording } from './recording.ts';
import { learnSigns } from './signs.ts';
import type { Topic } from './topics.ts';
import { learnTranscript } from './transcript.ts';

export interface Lesson {
  /** The tables of a profile, or of a mend. Empty where the known profile needs none. */
  table: Table;
  notLearnt: Topic[];
  frames: { frame: Frame; expect: FrameLabel }[];
}

/** What a probe teaches. For a known kind, `mend` gives its profile with more tables, and only those that it lacks are taken. */
export function infer(recording: Recording, mend?: (table: Table) => Profile): Lesson {
  const { empty, pastes, turns, mark } = recording;
  const { boxes, placeholder, input } = learnBox(recording) ?? {};
  const box = { boxes, placeholder, input };
  const { table: conversation, answer } = learnConversation(profileFrom(box), recording);
  const { rules, screen } = learnSigns(profileFrom({ ...box, ...conversation }), recording);
  const alone = profileFrom({ ...box, ...conversation, rules });
  const isBusy = (profile: Profile) => (frame: Frame) => classifyAs(profile, frame).state === 'busy';
  const busy = turns.flatMap(({ frames }) => frames.filter(isBusy(alone)));
  const quirks = turns.some((turn) => echoesMarker(alone, turn)) && { quirks: 'echoes_marker' };
  // Reasonix saves a prompt that starts with `#` as a memory, and its box gives no sign of that.
  const commands = !mend && { commands: '#' };
  const drafts = [...pastes, ...turns];
  const draftsIn = (profile: Profile, frames: Frame[]) =>
    frames.map((frame) => classifyAs(profile, frame).draft);

  // In order, since each is read by way of those before it.
  const parts: [Topic, Table, (profile: Profile) => boolean][] = [
    [
      'box',
      { boxes },
      (profile) => !draftsIn(profile, [...empty, ...drafts.map(({ shown }) => shown)]).includes(null),
    ],
    ['box', { placeholder }, (profile) => draftsIn(profile, empty).every((draft) => !draft)],
    [
      'long-pastes',
      { input: { ...(input as Table), ...quirks, ...commands } },
      (profile) => drafts.every((paste) => holds(profile, paste)),
    ],
    ['busy', { rules }, (profile) => busy.filter(isBusy(profile)).length > busy.length / 2],
    ['echo', conversation, (profile) => turns.slice(0, 1).every((turn) => findsEcho(profile, turn))],
    [
      'transcript',
      { transcript: learnTranscript(recording, answer) },
      (profile) => profile.transcript !== undefined,
    ],
  ];
  let table: Table = {};
  for (const [, part, isRead] of parts) {
    const more = merge(mend ? apart(part, mark) : part, table);
    if (!mend || (!isRead(mend(table)) && isRead(mend(more)))) table = { ...table, ...more };
  }
  const idle = mend && idleMends(mend(table), empty, screen.idle);
  if (!idle || Object.keys(idle).length > 0) table.screen = idle ? { idle } : screen;

  const profile = (mend ?? profileFrom)(table);
  const lacking: Topic[] = [
    ...parts.flatMap(([topic, , isRead]) => (isRead(profile) ? [] : topic)),
    ...(profile.rules.some(({ name }) => name === 'dialog') ? [] : (['dialogs'] as const)),
    ...(profile.endings.some(({ name }) => name === 'failed') ? [] : (['endings'] as const)),
  ];
  return {
    table,
    notLearnt: [...new Set(lacking)],
    frames: [
      ...empty.map((frame) => ({ frame, expect: { state: 'idle' as const, draft: '' } })),
      ...drafts.map(({ shown, text }, at) => ({
        frame: shown,
        expect: { state: 'draft' as const, draft: at === 0 ? text : null },
      })),
      ...busy.slice(-2).map((frame) => ({ frame, expect: { state: 'busy' as const } })),
    ],
  };
}

/** With keys of their own for the entries of each list, so that they stand beside those that a profile has. */
function apart(part: Table, suffix: string): Table {
  const renamed = (entries: Table): Table =>
    Object.fromEntries(Object.entries(entries).map(([key, entry]) => [`${key}_${suffix}`, entry]));
  const tables = Object.entries(part).map(([name, inner]) => {
    if (!isTable(inner)) return [name, inner];
    return [
      name,
      /^(boxes|markers|rules|widgets|endings)$/.test(name) ? renamed(inner) : apart(inner, suffix),
    ];
  });
  return Object.fromEntries(tables);
}

/** The keys of `screen.idle` by which a profile that was learnt in another mode takes these screens for idle too. */
function idleMends(profile: Profile, empty: Frame[], learnt: Record<string, string>): Table {
  const rules = empty.map((frame) => classifyAs(profile, frame).rule);
  const failing = Object.entries(profile.screen.idle ?? {}).filter(([region]) =>
    rules.includes(`screen.idle.${region}`),
  );
  return Object.fromEntries(
    failing.map(([region, { source }]) => [
      region,
      learnt[region] ? `/${source}|${learnt[region].slice(1)}` : false,
    ]),
  );
}
