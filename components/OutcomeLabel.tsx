import type { ReactNode } from 'react';
import { OUTCOME_TONES } from '../src/deck/select/outcome.ts';
import type { Outcome } from '../src/message/turn.ts';
import { Text } from './Text.tsx';

/** Follows a status, as in "delivered · answered". */
export function OutcomeLabel({ outcome }: { outcome: Outcome | null }): ReactNode {
  return (
    outcome && (
      <>
        <Text dimColor> · </Text>
        <Text tone={OUTCOME_TONES[outcome]}>{outcome}</Text>
      </>
    )
  );
}
