import { messageOf } from '../../system/errors.ts';
import { builtInTexts } from '../built-in-files.ts';
import { type CompiledFiles, toStored } from '../stored.ts';
import { compileProfile, type Texts } from './compile.ts';

/** Compiles each of a user's files that it can. */
export function compileFiles(texts: Texts): CompiledFiles {
  const builtIn = builtInTexts();
  const own = new Map(texts);
  const compiled: CompiledFiles = { profiles: [], faults: {} };
  // Mends come first, so that a file which extends a broken one gets the built-in profile.
  const kinds = [...own.keys()].sort((a, b) => Number(builtIn.has(b)) - Number(builtIn.has(a)));
  for (const kind of kinds) {
    try {
      compiled.profiles.push(toStored(compileProfile(kind, builtIn, own)));
    } catch (error) {
      compiled.faults[kind] = messageOf(error);
      if (builtIn.has(kind)) own.delete(kind);
    }
  }
  return compiled;
}
