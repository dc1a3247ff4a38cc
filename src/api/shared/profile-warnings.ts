import { userProfileFiles } from '../../fleet/user-profiles.ts';
import type { Warning } from '../../message/warning.ts';

/** By their words. They are not stored, since each process finds them anew for as long as the file is bad. */
let known = new Map<string, { warning: Warning; isAcknowledged: boolean }>();

/** A warning for each bad profile file. */
export function profileWarnings(): Warning[] {
  known = new Map(
    userProfileFiles().flatMap(({ path, problem: detail }) => {
      if (!detail) return [];
      const warning: Warning = { kind: `profile:${path}`, detail, at: Date.now() };
      return [[detail, known.get(detail) ?? { warning, isAcknowledged: false }]];
    }),
  );
  return [...known.values()].flatMap(({ warning, isAcknowledged }) => (isAcknowledged ? [] : warning));
}

/** Hides one from this process, until the file has another mistake. */
export function acknowledgeProfileWarning(kind: Warning['kind']): void {
  for (const each of known.values()) if (each.warning.kind === kind) each.isAcknowledged = true;
}
