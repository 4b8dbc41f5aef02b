const LONGEST_REST = 500;

/** Lets work in, in the order of its arrival, while the sum of its costs is within a capacity. */
export class Turns {
  private readonly waiting: { readonly cost: number; readonly begin: () => void }[] = [];
  private used = 0;

  constructor(private readonly capacity: number) {}

  async take<Result>(cost: number, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((begin) => {
      this.waiting.push({ cost, begin });
      this.letIn();
    });
    const began = performance.now();
    try {
      return await work();
    } finally {
      // A turn lasts as long again, so that a line of them leaves the thread to reports in between.
      const end = (): void => {
        this.used -= cost;
        this.letIn();
      };
      setTimeout(end, Math.min(performance.now() - began, LONGEST_REST));
    }
  }

  private letIn(): void {
    for (let [next] = this.waiting; next; [next] = this.waiting) {
      if (this.used > 0 && this.used + next.cost > this.capacity) return;
      this.used += next.cost;
      this.waiting.shift();
      next.begin();
    }
  }
}
