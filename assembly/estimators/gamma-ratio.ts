import { log1pmx } from '../math/elementary';
import { stirling } from '../math/stirling';

/** log(Γ(m + r)/(Γ(m) mʳ)), which tends to 0 as m grows. NaN unless m and m + r are positive. */
export function logGammaRatio(m: f64, r: f64): f64 {
  return m > 0 && m + r > 0 ? m * log1pmx(r / m) + (r - 0.5) * Math.log1p(r / m) + stirling(m + r) - stirling(m) : NaN;
}
