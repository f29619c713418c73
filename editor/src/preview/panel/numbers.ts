/** The shortest decimal that reads back as the same f32. */
export function formatFloat(value: number): string {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits < 9; digits++) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return String(shorter);
  }
  return String(Number(value.toPrecision(9)));
}

/** With no more decimals than matter where a pixel is `step` wide. */
export function roundToStep(value: number, step: number): number {
  return Number(value.toFixed(Math.max(Math.ceil(-Math.log10(step)), 0)));
}

/** The greatest of 1, 2 or 5 times a power of ten that is not above `most`. */
export function roundLength(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most));
  return Number((([5, 2].find((factor) => factor * power <= most) ?? 1) * power).toPrecision(1));
}
