// Every public feature but the pretrained ones, with the growth that its method needs.
import type { Case } from "./case.ts";
import { FILE_CASES } from "./cases/files.ts";
import { MODEL_CASES } from "./cases/models.ts";
import { ROW_CASES } from "./cases/rows.ts";
import { TEXT_CASES } from "./cases/texts.ts";
import { WORKFLOW_CASES } from "./cases/workflow.ts";

export const CASES: readonly Case[] = [ROW_CASES, TEXT_CASES, MODEL_CASES, WORKFLOW_CASES, FILE_CASES].flat(2);
