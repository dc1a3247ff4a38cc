import type { Rule } from '../profile.ts';

/** A rule across the screen. It can carry a title, or a count of hidden rows. */
export const RULE = /^─+( .* ─+)?$/;

/** A command that runs inside the agent has the keyboard, so a paste would reach it and not the box. */
export const SHELL_FOCUS = {
  rule: 'shell-focus',
  state: 'blocked',
  keepsIndent: true,
  question: 'A shell has the keyboard',
} satisfies Partial<Rule>;

/**
 * Shell mode, for a box whose mark is no part of its text. Its draft could pass for an empty box or for our own
 * message, and a key would then run that as a command.
 */
export const SHELL_MODE: Rule = {
  rule: 'shell-mode',
  state: 'blocked',
  in: ['prompt'],
  match: /^(│ )?!/,
  question: 'The box is in shell mode',
};
