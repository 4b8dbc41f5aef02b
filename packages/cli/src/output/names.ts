const MAX_NAMES_SHOWN = 10;

/** Lists the first few names, and counts the rest. */
export function formatNames(names: readonly string[]): string {
  const more = names.length - MAX_NAMES_SHOWN;
  return names.slice(0, MAX_NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
