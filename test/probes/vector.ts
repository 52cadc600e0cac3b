export { expAffineBlock, expBlock, expm1Block } from '../../assembly/math/vector-exp';
export { log1pBlock, logBlock, sumLogs } from '../../assembly/math/vector-log';
export { sinCosBlock } from '../../assembly/math/vector-trig';
import { Vector } from '../../assembly/runtime/vector';

export function createVector(count: i32): Vector {
  return Vector.create(count);
}
