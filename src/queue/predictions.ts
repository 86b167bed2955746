// Has workers predict a file's batches.
import { type Answer, answerAhead, type AnswerAll } from "../commands/answers.ts";
import type { Session } from "../workflow/queue.ts";
import { IN_FLIGHT_PER_THREAD } from "./session.ts";

/** However many workers there are, since each batch is in memory here until it is written. */
const MAX_PENDING_COUNT = 64;

export function answerOn(session: Session): AnswerAll {
  const getMaxPendingCount = () => Math.min(MAX_PENDING_COUNT, IN_FLIGHT_PER_THREAD * session.threads);
  return (batches) => answerAhead(batches, ({ X }) => session.ask<Answer>(() => X), getMaxPendingCount);
}
