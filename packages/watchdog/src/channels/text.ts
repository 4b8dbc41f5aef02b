const ELLIPSIS = '…';

/** Keeps what a user typed from passing for a further line or header. */
export const oneLine = (text: string): string => text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');

/** Escapes a text, and cuts it to a length between two characters, so never inside an escape. */
export function clip(text: string, limit: number, escape = (plain: string) => plain): string {
  const whole = escape(text);
  if (whole.length <= limit) return whole;

  let kept = '';
  for (const character of text) {
    const longer = kept + escape(character);
    if (longer.length + ELLIPSIS.length > limit) break;
    kept = longer;
  }
  return kept + ELLIPSIS;
}
