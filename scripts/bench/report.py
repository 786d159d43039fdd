"""How every benchmark prints a figure."""

import statistics


def figure(name, value, unit="", *, at_most=None, at_least=None):
    """Print one measured figure, with its target and whether it is met."""
    verdict = ""
    if at_most is not None:
        verdict = f"target <= {at_most:g}: {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        verdict = f"target >= {at_least:g}: {'met' if value >= at_least else 'MISSED'}"
    digits = 0 if value >= 100 else 1 if value >= 10 else 3
    print(f"{name:<66} {value:>8.{digits}f} {unit:<4} {verdict}".rstrip(), flush=True)


def p95(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]
