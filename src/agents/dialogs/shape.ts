/**
 * How an agent draws the dialogs that `choose` answers. They are looked for only while a rule named `dialog` holds.
 * A list of options may be numbered (`1. Yes`, `1 (●) Yes`) or not. Borders are cut before any pattern but `top`.
 */
export interface DialogShape {
  /** The mark before the selected option of a list, such as `❯`. Up and Down move it, and Enter confirms. */
  pointer?: string;
  /**
   * Matches each button, where the options share a row. A group `key` is the key that answers with that button.
   * Without one, the selected button has its own background; Left and Right move it, and Enter confirms.
   */
  buttons?: RegExp;
  /** The top row of a dialog, or each of its rows, where `dialogTop` does not fit. */
  top?: RegExp;
  /**
   * Matches all the text above the options, if it asks to use a tool. Its groups are `question` and `subject`.
   * No option of any other dialog is `allow`: a plain "Yes" to trusting a folder lasts.
   */
  permission?: RegExp;
  /** In any other dialog, the rows that are neither question nor subject. */
  heading?: RegExp;
  /** Matches the screen where part of the subject may be missing. The usual marks, such as `… 12 lines`, need none. */
  cut?: RegExp;
  /** The labels that allow this once and no more. Anchor both ends, since "Yes" also starts a label that lasts. */
  allow?: RegExp;
  /** The labels that allow from now on. */
  always?: RegExp;
  /** The labels that refuse this once. */
  deny?: RegExp;
  /** Escape picks `deny`, for an agent in which Enter there waits for a reason to be typed. */
  escapeDenies?: boolean;
  /** The labels that are empty text fields, which `choose` refuses. */
  needsText?: RegExp;
  /** A dialog can stand above the input box, which then has the keys. */
  overBox?: boolean;
}
