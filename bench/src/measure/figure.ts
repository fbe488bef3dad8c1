/** A measurement, and how far from it the true value may lie. */
export interface Figure {
  value: number;
  noise: number;
}

/** The median, and half of its 95% confidence interval. With few values, that is half of their range. */
export function medianOf(values: readonly number[]): Figure {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[Math.max(0, Math.min(sorted.length - 1, index))] ?? Number.NaN;
  const middle = (sorted.length - 1) / 2;
  // The median's rank is binomial, with a standard deviation of √n ÷ 2.
  const reach = 0.98 * Math.sqrt(sorted.length);
  return {
    value: (at(Math.floor(middle)) + at(Math.ceil(middle))) / 2,
    noise: (at(Math.ceil(middle + reach)) - at(Math.floor(middle - reach))) / 2,
  };
}

const digits = (maximumSignificantDigits: number): Intl.NumberFormat =>
  new Intl.NumberFormat('en', {
    maximumSignificantDigits,
    maximumFractionDigits: 3,
    roundingPriority: 'lessPrecision',
  });
const VALUE = digits(3);
const NOISE = digits(2);

/** A number, to three digits. */
export function showNumber(value: number): string {
  return VALUE.format(value);
}

/** A share of 1, such as `99.5%`. */
export function showPercent(share: number, decimals = 1): string {
  return `${(share * 100).toFixed(decimals)}%`;
}

/** Such as `1.25 ± 0.04 µs`. */
export function showFigure({ value, noise }: Figure, unit = ''): string {
  return `${showNumber(value)} ± ${NOISE.format(noise)} ${unit}`.trim();
}
