import { messageOf } from '../system/errors.ts';
import { builtInTexts } from './built-in-files.ts';
import { compileProfile } from './format/compile.ts';
import type { ProfileData } from './profile.ts';

const texts = builtInTexts();

/** The build puts this value in place of this module, so that no command loads the parsers for it. */
export const BUILT_IN: ProfileData[] = [...texts.keys()].map((kind) => {
  try {
    return compileProfile(kind, texts);
  } catch (error) {
    throw new Error(`src/agents/profiles/${kind}.toml: ${messageOf(error)}`);
  }
});
