import { oneLine } from '../system/ansi/plain.ts';
import type { Config } from '../system/config/schema.ts';
import { Refusal } from '../system/errors.ts';
import { isGlob } from './targets.ts';

/** The parts of a target, with each `@group` replaced by its members. `isName` tells what names an agent already. */
export function expandGroups(
  target: string,
  groups: Config['groups'] = {},
  isName: (part: string) => boolean,
): string[] {
  const members = new Set<string>();
  const expanded = new Set<string>();
  function add(list: string, within: string[]): void {
    for (const part of isName(list) ? [list] : list.split(',').map((each) => each.trim())) {
      if (!part.startsWith('@') || isGlob(part) || isName(part)) members.add(part);
      else if (within.includes(part)) throw cycle([...within.slice(within.indexOf(part)), part]);
      else if (!expanded.has(part)) {
        const group = Object.hasOwn(groups, part.slice(1)) ? groups[part.slice(1)] : undefined;
        if (!group) throw unknownGroup(part, within.at(-1), Object.keys(groups));
        expanded.add(part);
        for (const member of group) add(member, [...within, part]);
      }
    }
  }
  add(target, []);
  return expanded.size === 0 ? [target] : [...members].filter(Boolean);
}

function cycle(path: string[]): Refusal {
  return new Refusal('bad-config', `A group holds itself: ${path.join(' → ')}. Mend [groups] in the config.`);
}

function unknownGroup(name: string, holder: string | undefined, known: string[]): Refusal {
  const remedy =
    known.length > 0
      ? `The groups are: ${known.map((each) => `@${each}`).join(', ')}.`
      : 'Add it under [groups] in the config.';
  const where = holder ? `, which ${holder} holds` : '';
  return new Refusal('no-such-target', `No group or agent is called "${oneLine(name)}"${where}. ${remedy}`);
}
