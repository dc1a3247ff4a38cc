import { builtInTexts } from '../agents/built-in-files.ts';
import { profilesFolder, readProfileFiles } from '../system/config/profile-files.ts';
import { Refusal } from '../system/errors.ts';

/** The file of a kind, to start another from. A built-in kind gives its own, whatever mends it. */
export function showProfile(kind: string): string {
  const own = readProfileFiles().flatMap(({ kind, text }): [string, string][] =>
    text ? [[kind, text]] : [],
  );
  const texts = new Map([...own, ...builtInTexts()]);
  const text = texts.get(kind);
  if (text !== undefined) return text;
  throw new Refusal(
    'no-such-kind',
    `There is no profile "${kind}". The kinds are ${[...texts.keys()].sort().join(', ')}, and yours go in ${profilesFolder()}.`,
  );
}
