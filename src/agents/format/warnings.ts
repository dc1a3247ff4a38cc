import type { ProfileData } from '../profile.ts';

/** A key that is well formed, and yet does nothing or is unsafe. */
export interface ProfileWarning {
  key: string;
  detail: string;
}

/** A key, whether it is at fault, and why. */
type Check = [key: string, isAtFault: unknown, detail: string];

const DESCRIBING = ['prompt', 'answer', 'tool', 'answered', 'failed', 'interrupted', 'cut', 'other'] as const;

export function warningsOf(profile: ProfileData): ProfileWarning[] {
  return [...unsafe(profile), ...idle(profile).map(asNeed), ...neverMatching(profile)].flatMap(
    ([key, isAtFault, detail]) => (isAtFault ? { key, detail } : []),
  );
}

function asNeed([key, isAtFault, need]: Check): Check {
  return [key, isAtFault, `It does nothing without ${need}`];
}

function unsafe({ history, boxes, rules, widgets, placeholder, dialog, transcript }: ProfileData): Check[] {
  const { echo, other, above, clock, shaded } = history;
  // Without its anchor and escapes, a pattern of plain text is the mark itself.
  const mark = other?.source.slice(1, 20).replace(/\\(.)/g, '$1') ?? '';
  const isAlike = echo && other && (echo.source === other.source || echo.test(mark));
  return [
    [
      'history.echo',
      isAlike && !shaded && !clock && above.length === 0,
      'It also matches `other`, so a reply that repeats a message would prove its delivery',
    ],
    [
      'rules',
      ![...rules, ...widgets].some(({ state }) => state === 'busy') && !transcript?.busy,
      'None says `busy`, so a running turn reads as idle, and is typed into',
    ],
    [
      'placeholder.words',
      placeholder.words?.test(''),
      'It matches any text, so a draft can read as an empty box',
    ],
    [
      'dialog.allow',
      dialog.allow && !/^\^.*\$$/.test(dialog.allow.source),
      'Anchor both ends, or "Yes, and do not ask again" passes for "Yes"',
    ],
    ['dialog.deny', dialog.deny && dialog.deny.source === dialog.allow?.source, 'It is the same as `allow`'],
    ...boxes.map(
      ({ key, prompt, bottom }): Check => [
        `boxes.${key}.prompt`,
        !bottom && prompt.test('Any words'),
        'It matches any row, and the box has no edges, so any screen has a box',
      ],
    ),
  ];
}

/** Each key that is read only beside another. */
function idle(profile: ProfileData): Check[] {
  const { dialog, history, input, screen, rules, widgets, transcript, resume } = profile;
  const signs = [...rules, ...widgets];
  const has = (name: string): boolean => signs.some((sign) => sign.name === name);
  const hasOptions = dialog.pointer || dialog.buttons;
  const hasGroups = ['question', 'subject'].every((name) =>
    dialog.permission?.source.includes(`(?<${name}>`),
  );
  const failure = history.failures[0]?.kind;
  return [
    ['dialog', hasOptions && !has('dialog'), 'a rule named `dialog`'],
    ['dialog', (dialog.permission || dialog.always) && !hasOptions, '`pointer` or `buttons`'],
    ['dialog.permission', dialog.permission && !hasGroups, 'the groups `question` and `subject`'],
    ['dialog.allow', dialog.allow && !dialog.permission, '`permission`'],
    ['dialog.deny', dialog.deny && !dialog.permission, '`permission`'],
    ['dialog.asks_why', dialog.asksWhy && !dialog.deny, '`deny`'],
    ['history.notices', history.notices.length > 0 && !failure, '`refused` or `failed`'],
    [`history.${failure}`, failure && !history.other && !history.shaded && !history.clock, '`other`'],
    ['input.menu_commands', input.menuCommands.length > 0 && !has('menu'), 'a widget named `menu`'],
    ['input.rewrites', input.rewrites && input.queueKey === input.submitKey, 'a `queue_key` of its own'],
    ['input.quirks', input.echoesMarker && input.markers.length === 0, '`markers`, for `echoes_marker`'],
    ['screen.safe_queue', screen.safeQueue && input.ifBusy !== 'queue', '`if_busy = "queue"`'],
    ['resume.args', resume && !resume.args.some((word) => word.includes('{id}')), '`{id}`'],
    ...DESCRIBING.map(
      (key): Check => [`transcript.${key}`, transcript?.format && transcript[key], '`format = false`'],
    ),
    ...profile.boxes.map(
      ({ key, bottom, indentedFooter }): Check => [
        `boxes.${key}.indented_footer`,
        indentedFooter && bottom,
        'a box that has no edges',
      ],
    ),
    ...widgets.map(({ key, trim, item }): Check => [`widgets.${key}.trim`, trim && !item, '`item`']),
    ...profile.endings.map(
      ({ key, name, failure }): Check => [
        `endings.${key}.failure`,
        failure && name !== 'failed',
        'the name `failed`',
      ],
    ),
  ];
}

function neverMatching({ rules, input }: ProfileData): Check[] {
  return [
    ...rules.flatMap(({ key, state, match, unless, in: regions }): Check[] => [
      [
        `rules.${key}.in`,
        state === 'busy' && regions.every((region) => region === 'tail'),
        'A screen with no box never reads as busy, so `tail` alone does nothing',
      ],
      [
        `rules.${key}.unless`,
        unless?.some(
          (sign) => sign.match.source === match.source && regions.every((at) => sign.in.includes(at)),
        ),
        'It is the same as `match`, so the rule never holds',
      ],
    ]),
    ...input.markers.flatMap(({ key, name, match: { source } }): Check[] => [
      [
        `input.markers.${key}`,
        / (?![*?])/.test(source),
        'A draft is matched without its spaces, so this never is',
      ],
      [
        `input.markers.${key}`,
        name !== 'unsized' && !/(?<!\\)\((?!\?[:=!]|\?<[=!])/.test(source),
        'It has no group for the size, so it fits no text. Add one, or name it `unsized`',
      ],
    ]),
  ];
}
