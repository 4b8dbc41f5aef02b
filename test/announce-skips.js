export default function announceSkips() {
  if (process.env.RUNLEDGER_TEST_DATABASE_URL) return;
  console.warn(
    '\nThe PostgreSQL tests are skipped, because RUNLEDGER_TEST_DATABASE_URL is not set.\n' +
      'With PostgreSQL installed, "scripts/with-postgres.sh npm test" runs them too.\n',
  );
}
