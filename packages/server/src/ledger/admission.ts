import type { Caller } from '../domain/access.ts';
import { MAX_SUBSCRIPTIONS, MAX_WAITING_WRITES } from '../domain/limits.ts';
import { Refusal } from '../domain/refusal.ts';

/** Sizes are estimates of memory, in bytes. */
const ROOM = 64 * 2 ** 20;
const BARE_REQUEST = 16 * 2 ** 10;

interface Room {
  free: number;
  tickets: number;
  readonly refusal: () => Refusal;
}

/** A request's share of the server, from when its key is known until its work is done. */
export class Ticket {
  private size = 0;

  constructor(
    private readonly room: Room,
    size: number,
  ) {
    this.grow(size);
    room.tickets++;
  }

  /** Refuses the request if there is no room for this much more of it. */
  grow(size: number): void {
    if (size > this.room.free) throw this.room.refusal();
    this.room.free -= size;
    this.size += size;
  }

  /** Returns the size that it had. Safe to repeat. */
  release(): number {
    const { size } = this;
    if (size > 0) this.room.tickets--;
    this.room.free += size;
    this.size = 0;
    return size;
  }
}

export interface Load {
  readonly waitingWrites: () => number;
  /** Hears of each refusal that may have met a report. */
  readonly onReportRefused: () => void;
}

/**
 * Says no before the server runs out of memory or falls far behind. Each role has a room of its
 * own, and so have subscriptions: readers cannot crowd out reports, nor reports the watchdog.
 */
export class Admission {
  refusals = 0;

  private readonly rooms = new Map<Caller['role'], Room>();
  private readonly subscriptions: Room = {
    free: ROOM,
    tickets: 0,
    refusal: () => this.refuse('no room for another subscription of this size'),
  };

  constructor(private readonly load: Load) {}

  admit({ role }: Caller): Ticket {
    let room = this.rooms.get(role);
    if (!room) {
      const mayReport = role !== 'READER' && role !== 'WATCHDOG';
      const what = `too many requests of ${role} keys under way`;
      room = { free: ROOM, tickets: 0, refusal: () => this.refuse(what, mayReport) };
      this.rooms.set(role, room);
    }
    return new Ticket(room, BARE_REQUEST);
  }

  /** For a request whose size is known to be small. */
  async during<Result>(caller: Caller, work: () => Promise<Result>): Promise<Result> {
    const ticket = this.admit(caller);
    try {
      return await work();
    } finally {
      ticket.release();
    }
  }

  /** Exchanges a request's ticket for one that it may keep for as long as it listens. */
  admitSubscription(request: Ticket): Ticket {
    if (this.subscriptions.tickets >= MAX_SUBSCRIPTIONS) {
      throw this.refuse(`${MAX_SUBSCRIPTIONS} subscriptions, which is the limit`);
    }
    return new Ticket(this.subscriptions, request.release());
  }

  /** Any other request has one write waiting at a time, so the rooms bound those. */
  admitBatch(count: number): void {
    if (this.load.waitingWrites() + count > MAX_WAITING_WRITES) {
      throw this.refuse(`too many writes waiting: the limit is ${MAX_WAITING_WRITES}`, true);
    }
  }

  /** Requests are waiting where the ledger cannot see them, which is as bad as turning them away. */
  noteUnseenWait(): void {
    this.load.onReportRefused();
  }

  private refuse(what: string, mayBeReport = false): Refusal {
    this.refusals++;
    if (mayBeReport) this.load.onReportRefused();
    return new Refusal('UNAVAILABLE', `This server has ${what}. Try again shortly.`);
  }
}
