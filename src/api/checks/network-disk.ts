import { existsSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';

/** Linux prints `SOURCE on /home type nfs4 (rw)`, and macOS `SOURCE on /home (nfs, nodev)`. */
const MOUNT = /^.+? on (\/.*?) (?:type (\S+) \(|\((\w+)[,)])/gm;
const NETWORK_TYPE =
  /^(nfs\d?|cifs|smb(3|fs)|afpfs|afs|webdav|ceph|lustre|gpfs|beegfs|9p|fuse\.(sshfs|glusterfs|ceph-fuse|rclone))$/;

/** Where the state folder is on a network disk: the limit, and its remedy. */
export async function networkDiskAdvice(home: string): Promise<string | undefined> {
  const { execa } = await import('execa');
  const env = { PATH: `${process.env.PATH}:/sbin:/bin` };
  const { stdout = '' } = await execa('mount', {
    cwd: '/',
    env,
    stdin: 'ignore',
    timeout: 5000,
    reject: false,
  });
  const type = diskTypeOf(nearestExisting(home), stdout);
  if (!NETWORK_TYPE.test(type)) return undefined;
  return `${home} is on a network disk (${type}), where SQLite's locks are not safe, and machines that share it can damage the ledger. Set READBACK_HOME to a folder on a local disk, on each machine.`;
}

/** Of the mounts that hold the path, the deepest counts. Of equal ones the last does, as NFS over autofs. */
function diskTypeOf(path: string, mounts: string): string {
  const holding = [...mounts.matchAll(MOUNT)]
    .map(([, point = '', linux, mac]) => ({ point, type: linux ?? mac ?? '' }))
    .filter(({ point }) => point === '/' || `${path}/`.startsWith(`${point}/`));
  return holding.sort((a, b) => a.point.length - b.point.length).at(-1)?.type ?? '';
}

function nearestExisting(path: string): string {
  return existsSync(path) ? realpathSync(path) : nearestExisting(dirname(path));
}
