import { noCrossSlotCommand } from './no-cross-slot-command.js';
import { noCrossSlotPipeline } from './no-cross-slot-pipeline.js';
import { noCrossSlotScript } from './no-cross-slot-script.js';
import { noCrossSlotTransaction } from './no-cross-slot-transaction.js';
import { noSingleNodeScan } from './no-single-node-scan.js';
import { noUndeclaredScriptKeys } from './no-undeclared-script-keys.js';
import { noUnsupportedCommand } from './no-unsupported-command.js';
import { requireProvableSlot } from './require-provable-slot.js';
import { requireQueueHashTag } from './require-queue-hash-tag.js';
import type { Rule } from './rule.js';

export const rules: readonly Rule[] = [
  noCrossSlotCommand,
  noCrossSlotTransaction,
  noCrossSlotPipeline,
  noCrossSlotScript,
  noUndeclaredScriptKeys,
  requireQueueHashTag,
  noSingleNodeScan,
  noUnsupportedCommand,
  requireProvableSlot,
];
