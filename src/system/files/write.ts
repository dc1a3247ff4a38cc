import writeFileAtomic from 'write-file-atomic';

/** A reader sees the old text or the new, never a part. By default only this user can read the file. */
export function writeAtomically(path: string, text: string, mode = 0o600): void {
  writeFileAtomic.sync(path, text, { mode });
}
