import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { branchOf, repositoryAt } from '../../src/fleet/repository.ts';

test('the repository and branch are those that git itself made', () => {
  const root = mkdtempSync(join(tmpdir(), 'rb-git-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const settings = ['user.name=A', 'user.email=a@example.com', 'protocol.file.allow=always'];
  const git = (folder: string, line: string) =>
    execaSync('git', [...settings.flatMap((each) => ['-c', each]), ...line.split(' ')], {
      cwd: join(root, folder),
      env: { PATH: process.env.PATH, HOME: root },
      extendEnv: false,
      reject: false,
    }).stdout;
  const placeOf = (folder: string) => {
    const repository = repositoryAt(join(root, folder));
    return repository && [repository.name, branchOf(repository)];
  };

  git('.', 'init -b main shop');
  mkdirSync(join(root, 'shop/src/deep'), { recursive: true });
  expect(placeOf('shop/src/deep')).toEqual(['shop', 'main']);
  expect(placeOf('.')).toBeUndefined();

  git('shop', 'commit --allow-empty -m one');
  git('shop', 'worktree add -b fix/refunds ../refunds');
  expect(placeOf('refunds')).toEqual(['shop', 'fix/refunds']);
  git('.', 'clone --bare shop mirror.git');
  git('mirror.git', 'worktree add ../checkout main');
  expect(placeOf('checkout')).toEqual(['mirror', 'main']);
  git('shop', 'submodule add -b main ../mirror.git vendor/lib');
  expect(placeOf('shop/vendor/lib')).toEqual(['lib', 'main']);

  git('refunds', 'commit --allow-empty -m two');
  git('refunds', 'rebase --exec false HEAD~');
  expect(git('refunds', 'branch --show-current')).toBe('');
  expect(placeOf('refunds')).toEqual(['shop', 'fix/refunds']);
  git('checkout', 'checkout --detach');
  expect(placeOf('checkout')).toEqual(['mirror', git('checkout', 'rev-parse --short=7 HEAD')]);

  writeFileSync(join(root, 'shop/.git/HEAD'), 'ref: refs/heads/.invalid\n');
  expect(placeOf('shop')).toEqual(['shop', null]);
});
