import { showProfile } from '../../api/show-profile.ts';
import type { GlobalOptions } from '../context.ts';
import { printJson, writeStdout } from '../output.ts';

export async function showProfileCommand(kind: string, { json }: GlobalOptions): Promise<void> {
  const text = showProfile(kind);
  if (json) printJson({ kind, text });
  else await writeStdout(text);
}
