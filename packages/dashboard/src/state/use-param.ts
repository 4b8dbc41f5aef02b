import { navigate, useSearch } from 'wouter/use-browser-location';

/** Changes parameters of the address. An empty value removes one. */
export function setParams(changes: Record<string, string>, { replace = false } = {}): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(changes)) {
    if (value) url.searchParams.set(name, value);
    else url.searchParams.delete(name);
  }
  navigate(url.pathname + url.search, { replace });
}

export const useParam = (name: string): string => new URLSearchParams(useSearch()).get(name) ?? '';

/** Where a list continues, as the API's `after` takes it. */
export const useCursor = (name: string): string | null => useParam(name) || null;
