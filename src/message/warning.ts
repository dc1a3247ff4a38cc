/** Something went wrong with readback itself, and with no one message. It stands until mended or acknowledged. */
export interface Warning {
  /** A notification failed, a profile file is bad, or the ledger was deleted or replaced under a running readback. */
  kind: 'on_alarm' | 'desktop' | 'ledger-replaced' | `profile:${string}`;
  /** The cause and the remedy. */
  detail: string;
  at: number;
}
