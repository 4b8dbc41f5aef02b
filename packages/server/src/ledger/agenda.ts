import type { Instant } from '../domain/instant.ts';
import { type Agenda, readAgenda } from '../store/queries/agenda.ts';
import type { Ledger } from './ledger.ts';

/** Only work that is made and falls due within this time can be noticed late. */
const GOOD_FOR = 900;

export type Chore = keyof Agenda;

/** Tells the loops whether a turn is worth taking. One statement a second serves them all. */
export function agendaOf(ledger: Ledger): (chore: Chore) => Promise<boolean> {
  let known: { readAt: Instant; agenda: Promise<Agenda> } | undefined;

  return async (chore) => {
    if (!known || Math.abs(ledger.now() - known.readAt) > GOOD_FOR) {
      known = { readAt: ledger.now(), agenda: readAgenda(ledger.db) };
    }
    return ((await known.agenda)[chore] ?? Infinity) <= ledger.now();
  };
}
