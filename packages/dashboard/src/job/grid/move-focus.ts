import type { KeyboardEvent } from 'react';

/** Moves the focus between a table's links with the arrow keys, Home and End, past empty cells. */
export function moveFocus(event: KeyboardEvent<HTMLTableElement>): void {
  const cell = (event.target as HTMLElement).closest('td');
  if (!cell || event.altKey || event.metaKey || event.ctrlKey) return;

  const row = cell.parentElement as HTMLTableRowElement;
  const across = [...row.cells];
  const down = [...event.currentTarget.rows].map(({ cells }) => cells[cell.cellIndex]);
  const candidates = {
    ArrowLeft: across.slice(0, cell.cellIndex).reverse(),
    ArrowRight: across.slice(cell.cellIndex + 1),
    ArrowUp: down.slice(0, row.rowIndex).reverse(),
    ArrowDown: down.slice(row.rowIndex + 1),
    Home: across,
    End: across.toReversed(),
  }[event.key];
  if (!candidates) return;

  event.preventDefault();
  candidates
    .map((each) => each?.querySelector('a'))
    .find(Boolean)
    ?.focus();
}
