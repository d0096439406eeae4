const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

export function formatMoney(micros: number): string {
  const maximumFractionDigits = micros < 1_000_000 ? 4 : 2;
  return (micros / 1e6).toLocaleString("en-US", { style: "currency", currency: "USD", maximumFractionDigits });
}

export function formatDuration(ms: number): string {
  if (ms < 10 * SECOND) return `${(Math.max(0, ms) / SECOND).toFixed(1)} s`;
  if (ms < 2 * MINUTE) return `${Math.round(ms / SECOND)} s`;
  return ms < 2 * HOUR ? `${Math.round(ms / MINUTE)} min` : `${Math.round(ms / HOUR)} h`;
}

export function formatTime(iso: string): string {
  const date = new Date(iso);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}

export const stripScheme = (url: string): string => url.replace(/^https:\/\//, "");

export const formatJson = (value: unknown): string => JSON.stringify(value, null, 2);
