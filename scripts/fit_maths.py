"""Print the polynomial coefficients of `lowering/math/`, lowest power first."""

import math

import numpy as np


def fit(name, degree, variable, wanted, weight):
    """Minimise the largest `weight * |polynomial(variable) - wanted|`, by Lawson's iteration."""
    basis = np.vander(variable, degree + 1, increasing=True) * weight[:, None]
    emphasis = np.ones_like(variable)
    for _ in range(2000):
        root = np.sqrt(emphasis)
        coefficients = np.linalg.lstsq(basis * root[:, None], wanted * weight * root)[0]
        error = np.abs(basis @ coefficients - wanted * weight)
        emphasis *= error / (emphasis @ error)
    print(f"{name} = ({', '.join(f'{c:.9g}' for c in coefficients)})  # error {error.max():.1e}")


def main():
    def grid(low, high):
        return np.linspace(low, high, 1000)

    r = grid(1e-4, 0.5)
    even = r / np.tanh(r * math.log(2) / 2) / 2
    fit("_EVEN_PART", 1, r * r, even, r / even**2 / 2)

    r = grid(-0.347, 0.347)
    fit("_EXP", 4, r, (np.expm1(r) - r) / r**2, r**2 / np.abs(np.expm1(r)))

    s = grid(1e-3, 0.1716)
    fit("_LOG", 2, s * s, (2 * np.arctanh(s) - 2 * s) / s**3, s * s / 2)

    erf, erfc = np.vectorize(math.erf), np.vectorize(math.erfc)
    x = grid(1e-3, 1)
    fit("_ERF_NEAR", 6, x * x, erf(x) / x - 1, x / erf(x))
    x = grid(1, 4)
    fit("_ERF_FAR", 6, x - 1, np.log(erfc(x)), erfc(x))


if __name__ == "__main__":
    main()
