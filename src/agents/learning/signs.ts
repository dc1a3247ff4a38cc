import type { Frame } from '../../system/ansi/frame.ts';
import { groupBy } from '../../system/collections.ts';
import { escapeRegExp } from '../../system/text.ts';
import { classifyAs, readAroundBox } from '../classify.ts';
import type { Table } from '../format/merge.ts';
import type { Region } from '../format/screen.ts';
import type { Profile } from '../profile.ts';
import { showsCursor } from '../screen/box.ts';
import { pageWithBox } from '../screen/page.ts';
import { type Regions, shows, unfamiliar } from '../screen/rules.ts';
import { anyOf, furnitureLike, like, MAX_INDENT } from './patterns.ts';
import type { Recording } from './recording.ts';

const MAX_WORDS = 4;
/** A spinner's other glyphs, which a short turn never shows, are its neighbours in Unicode. */
const GLYPH_BLOCK = 64;
/** Rows that are never taken for rest, though they were not seen: `⠋ Working`, and `◎ Compacting (2s)`. */
const SPINNER = '[⠁-⣿] ';
const TIMER = '[^\\p{ASCII}\\p{L}] .*\\(\\d+s[) ]';

/** The source of a pattern, and where it is looked for. */
interface Sign {
  region: Region;
  source: string;
}

/** The screens that had a box, by what the agent was doing. */
interface Screens {
  idle: Regions[];
  typing: Regions[];
  turns: Regions[][];
  /** A footer may quote the prompt, and name the folder. Those words are no sign. */
  ours: string;
}

/** The tables `rules` and `screen`: what shows only during a turn, and what must show for the agent to be idle. */
export function learnSigns(profile: Profile, { empty, pastes, turns, process }: Recording) {
  const regionsOf = (frame: Frame): Regions[] => {
    const { box, ...page } = pageWithBox(profile, frame);
    if (!box) return [];
    const { edge, ...regions } = readAroundBox(profile, page, box).regions;
    const latest = classifyAs(profile, frame)
      .history.slice(-2)
      .map(({ text }) => text);
    return [{ ...regions, edge: box.shape.top && edge, latest }];
  };
  const screens: Screens = {
    idle: empty.flatMap(regionsOf),
    typing: [...pastes, ...turns].flatMap(({ shown }) => regionsOf(shown)),
    turns: turns.map(({ frames }) => frames.flatMap(regionsOf)),
    ours: [...turns.map(({ text }) => text), process.cwd].join(' '),
  };
  const signs = busySigns(screens);
  const rules = [...groupBy(signs, ({ region }) => region)].map(([region, all]) => {
    // Many agents pick another verb for each turn.
    const repeated = all.filter((sign) =>
      screens.turns.every((turn) => turn.some((each) => isIn(sign, each))),
    );
    return [
      `busy_${region}`,
      { in: region, match: coverOf(repeated.length > 0 ? repeated : all, screens.turns.flat()) },
    ];
  });
  const hasCursor = empty.every((frame) => {
    const { box, pane } = pageWithBox(profile, frame);
    return box && showsCursor(box, pane);
  });
  return {
    rules: Object.fromEntries(rules) as Table,
    screen: {
      hides_cuts: true,
      ...(hasCursor && { cursor_shows_focus: true }),
      idle: idleLooks(screens, signs, process.cwd),
    },
  };
}

function busySigns({ idle, typing, turns, ours }: Screens): Sign[] {
  const isNew = (sign: Sign): boolean => ![...idle, ...typing].some((each) => isIn(sign, each));
  const glyphs = turns.flat().flatMap((each) => glyphsOf(each, isNew));
  // The words beside a spinner are often a tip.
  const unspun = turns
    .flat()
    .filter((each) => !glyphs.some((sign) => sign.region === 'screen' && isIn(sign, each)));
  const phrases = (region: Region, screens: Regions[]): Sign[] => {
    const all = phrasesIn(region, screens, ours).filter(isNew);
    // One word could be the name of another folder, or stand in a reply.
    return all.some(isPhrase) ? all.filter(isPhrase) : all;
  };
  const near = (['footer', 'edge', 'placeholder'] as const).flatMap((region) =>
    phrases(region, turns.flat()),
  );
  const above = phrases('above_box', unspun);
  const sure = [...glyphs, ...near, ...above.filter(isPhrase)];
  return sure.length > 0 ? sure : [...above, ...phrases('latest', unspun)];
}

/** A sign may have been missed, or have other words in another mode. So the box's surroundings must look as they did. */
function idleLooks(
  { idle, typing, turns, ours }: Screens,
  signs: Sign[],
  cwd: string,
): Record<string, string> {
  const absences = (sign: Sign): number =>
    [...typing, ...turns.flat()].filter((each) => !isIn(sign, each)).length;
  const hints = phrasesIn('footer', idle, ours).sort((a, b) => absences(b) - absences(a));
  // "? for shortcuts" goes with the first key, and so says that the box awaits one. A model's name says nothing.
  const saysIdle = hints.some((sign) => absences(sign) > 2 && idle.every((each) => isIn(sign, each)));
  const isFooterTelling = saysIdle || signs.length === 0 || signs.some(({ region }) => region === 'footer');
  const touching = idle.flatMap(
    ({ above_box: rows }) => rows?.slice(-1).filter((row) => /\p{L}/u.test(row)) ?? [],
  );
  // Where replies reach the box, any row can stand there.
  const isReply = idle.some(({ above_box: rows, latest }) =>
    latest?.some((text) => text && rows?.at(-1)?.includes(text)),
  );
  const lastRow = isReply
    ? ''
    : `(?:^|\\n)${anyOf(['\\P{L}*$', ...touching.map((row) => furnitureLike(row, cwd))])}.*$`;
  const aboveWithout = (start: string): string =>
    `/^(?![^]*(?:^|\\n) {0,${MAX_INDENT}}${start})${lastRow && `[^]*?${lastRow}`}/u`;
  const looks = {
    footer: isFooterTelling && hints.length > 0 && coverOf(hints, idle),
    edge: '/^ *[^\\s\\w]+$/',
    box: '/\\n *[^\\s\\w]{8,}$/',
    above_box: aboveWithout(SPINNER),
    unfocused: '/^$/',
  };
  const holdsAlways = ([region, pattern]: [string, string | false]): boolean =>
    pattern !== false &&
    idle.every(
      (each) =>
        unfamiliar({ [region]: new RegExp(pattern.replace(/^\/|\/u?$/g, ''), 'u') }, each).length === 0,
    );
  const stricter: [string, string] = ['above_box', aboveWithout(`(?:${SPINNER}|${TIMER})`)];
  return Object.fromEntries([...Object.entries(looks), stricter].filter(holdsAlways)) as Record<
    string,
    string
  >;
}

function isIn({ region, source }: Sign, regions: Regions): boolean {
  return shows(new RegExp(source, 'u'), region, regions);
}

function isPhrase({ source }: Sign): boolean {
  return source.includes(' ');
}

/** A pattern of few signs, which fits every screen that any of them fits. Of equals, the first is taken. */
function coverOf(signs: Sign[], screens: Regions[]): string {
  const chosen: string[] = [];
  for (let left = screens; ; ) {
    const counts = signs.map((sign) => left.filter((each) => isIn(sign, each)).length);
    const best = signs[counts.indexOf(Math.max(1, ...counts))];
    if (!best) return `/${chosen.join('|')}/u`;
    chosen.push(best.source);
    left = left.filter((each) => !isIn(best, each));
  }
}

/** Each run of words in a region, the longest first. Numbers and paths are no words. */
function phrasesIn(region: Region, screens: Regions[], ours: string): Sign[] {
  const parts = new Set(
    screens.flatMap((each) => each[region] ?? []).flatMap((row) => row.split(/ {2,}|[()]/)),
  );
  const phrases = [...parts]
    .map((part) => part.split(' '))
    .flatMap((words) =>
      words.flatMap((_, at) =>
        words.slice(at, at + MAX_WORDS).map((_, more) => words.slice(at, at + more + 1)),
      ),
    )
    .filter((run) => run.every((word) => /^(\?|[\p{L}+:'-]*\p{L}[….,:!]*)$/u.test(word)))
    .map((run) => run.join(' '))
    .filter((phrase) => phrase.length > 4 && !ours.includes(phrase.replace(/[….]+$/, '')));
  return [...new Set(phrases)]
    .sort((a, b) => b.length - a.length)
    .map((phrase) => ({ region, source: escapeRegExp(phrase) }));
}

/** The sign at the start of each row that is new in a turn, with its neighbours where those are new too. */
function glyphsOf(regions: Regions, isNew: (sign: Sign) => boolean): Sign[] {
  return (['title', 'screen'] as const).flatMap((region) =>
    (regions[region] ?? []).flatMap((row) => {
      const [, indent = '', glyph] = /^( {0,8})([^\p{ASCII}\p{L}\p{N}])\p{M}?(?: |$)/u.exec(row) ?? [];
      if (!glyph) return [];
      const first = Math.floor(Number(glyph.codePointAt(0)) / GLYPH_BLOCK) * GLYPH_BLOCK;
      const block = `[${String.fromCodePoint(first)}-${String.fromCodePoint(first + GLYPH_BLOCK - 1)}]`;
      return [block, glyph].map((each) => ({ region, source: `^${like(indent)}${each}` })).find(isNew) ?? [];
    }),
  );
}
