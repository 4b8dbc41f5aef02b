import { MIGRATIONS } from './index.ts';

export function requireKnownMigrations(executed: readonly { readonly name: string }[]): void {
  const unknown = executed.find(({ name }) => !Object.hasOwn(MIGRATIONS, name));
  if (!unknown) return;
  throw new Error(
    `This database has the migration "${unknown.name}", so it belongs to a newer Runledger ` +
      'or to another application. It was left as it is.',
  );
}
