import type { Operand } from "./reflection.js";

/**
 * A change to a module, as `docs/edits.md` describes it. Each `id` and `entryPoint` is an `id` in the module's
 * reflection. `member` is an index into the struct or block `id`.
 */
export type Edit =
  | { op: "rename"; id: number; member?: number; name: string }
  | { op: "setDecoration"; id: number; member?: number; name: string; operands?: readonly Operand[] }
  | { op: "clearDecoration"; id: number; member?: number; name: string }
  | { op: "fixConstant"; id: number; value: boolean | number | bigint }
  | { op: "removeVariable"; id: number }
  | { op: "keepVariables"; entryPoint: number; ids: readonly number[] }
  | { op: "renameEntryPoint"; entryPoint: number; name: string }
  | { op: "setExecutionMode"; entryPoint: number; name: string; operands?: readonly Operand[] }
  | { op: "clearExecutionMode"; entryPoint: number; name: string }
  | { op: "setWorkgroupSize"; entryPoint: number; size: readonly [x: number, y: number, z: number] };
