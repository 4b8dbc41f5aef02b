import pg from 'pg';

/** Drops the template databases that this run's workers made. */
export default async function dropTemplates() {
  const { RUNLEDGER_TEST_DATABASE_URL: url, TEST_TEMPLATE_PREFIX: prefix } = process.env;
  if (!url) return;

  const client = new pg.Client(url);
  await client.connect();
  try {
    const templates = 'select datname from pg_database where starts_with(datname, $1)';
    for (const { datname } of (await client.query(templates, [prefix])).rows)
      await client.query(`drop database ${datname} with (force)`);
  } finally {
    await client.end();
  }
}
