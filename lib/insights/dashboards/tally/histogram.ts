import { sum } from "../statistics";

/** Buckets run from 16 µs to 16 s, and each is 19% wider than the last. The outer two take all that lies beyond. */
export const BUCKETS = 80;
const LEAST_MICROS = 16;
const PER_DOUBLING = 4;

/** SQL for the bucket, from 1, of a number of microseconds. */
export function bucketOf(micros: string): string {
  const doublings = `ln(greatest(${micros}, ${LEAST_MICROS})::float8 / ${LEAST_MICROS}) / ln(2::float8)`;
  return `least(floor(${PER_DOUBLING} * ${doublings})::int + 1, ${BUCKETS})`;
}

/** In milliseconds: the middle of the bucket that holds the percentile, which is within 9.1% of it. */
export function histogramPercentile(counts: number[], fraction: number): number | null {
  let left = Math.ceil(sum(counts) * fraction);
  for (const [bucket, count] of counts.entries()) {
    left -= count;
    if (count > 0 && left <= 0) return (LEAST_MICROS * 2 ** ((bucket + 0.5) / PER_DOUBLING)) / 1000;
  }
  return null;
}
