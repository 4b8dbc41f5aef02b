// Makes a checkout runnable: installs when the lockfile is newer than the install, then builds.
// It is silent unless a step fails.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function run(command) {
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8' });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\n"${command}" failed.`);
  process.exit(1);
}

const installed = changedAt('node_modules/.package-lock.json') >= changedAt('package-lock.json');

if (!installed) {
  console.error('Installing and building. This happens once, and takes about a minute.');
  run('npm ci --include=dev');
}
if (existsSync('node_modules/nx')) run('npm run build');
