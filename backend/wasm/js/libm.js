// The functions of float64 that an object file takes from the C library.

// erf(x) = 2 / sqrt(pi) * exp(-x^2) * sum of x (2 x^2)^n / (2n + 1)!!, whose terms do not cancel.
function erf(x) {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  let sum = x;
  for (let n = 3, term = x; Math.abs(term) > Math.abs(sum) * 2 ** -56; n += 2) {
    sum += term *= (2 * x * x) / n;
  }
  return Math.max(-1, Math.min((2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum, 1));
}

// JavaScript has NaN for these powers of 1 and -1.
const pow = (x, y) => (x === 1 || (x === -1 && Math.abs(y) === Infinity) ? 1 : x ** y);

const { cos, exp, expm1, log, log1p, sin } = Math;
export const LIBM = { cos, erf, exp, expm1, fmod: (x, y) => x % y, log, log1p, pow, sin };
