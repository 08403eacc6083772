// Runs a job again whenever its result may be outdated, one run at a time, and never drops the last request.

const MIN_PAUSE_MS = 250;
/** A build writes files without end, so a pause also lasts this many times as long as the last run, up to a limit. */
const PAUSE_PER_RUN = 3;
const MAX_PAUSE_MS = 5000;

export class Refresher {
  #job;
  /** @type {AbortController | undefined} */
  #running;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  /** @type {number | undefined} The pause that was asked for during a run. */
  #wanted;
  #tookMs = 0;

  /** @param {(signal: AbortSignal) => Promise<void>} job It must show nothing once its signal is aborted. */
  constructor(job) {
    this.#job = job;
  }

  /** Whether another run has been asked for, and has not begun. */
  get isDue() {
    return this.#timer !== undefined || this.#wanted !== undefined;
  }

  /** Drops a run that is under way, and starts another. */
  async now() {
    this.dispose();
    const run = (this.#running = new AbortController());
    const start = Date.now();
    try {
      await this.#job(run.signal);
    } finally {
      if (this.#running === run) {
        this.#running = undefined;
        this.#tookMs = Date.now() - start;
        if (this.#wanted !== undefined) this.soon(this.#wanted);
      }
    }
  }

  /** Lets a run that is under way finish, and starts another after a pause. */
  soon(pauseMs = MIN_PAUSE_MS) {
    if (this.#running) this.#wanted = Math.min(pauseMs, this.#wanted ?? Infinity);
    else
      this.#timer ??= setTimeout(
        () => this.now(),
        Math.max(pauseMs, Math.min(this.#tookMs * PAUSE_PER_RUN, MAX_PAUSE_MS)),
      );
  }

  dispose() {
    this.#running?.abort();
    clearTimeout(this.#timer);
    this.#running = this.#timer = this.#wanted = undefined;
  }
}
