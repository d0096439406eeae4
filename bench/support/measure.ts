export const getMedian = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function measureDuration(operation) {
  const started = performance.now();
  const value = await operation();
  return { ms: Math.round(performance.now() - started), value };
}
