const OUTCOMES = ["success", "partial", "failure", "unknown"];
const DAY = 86400;

const whole = new Intl.NumberFormat("en").format;
const plural = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const compact = new Intl.NumberFormat("en", { notation: "compact" }).format;
const percent = (share) => `${100 * share}%`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// Times are shown as on the clock of the machine that made the report, since its days are the chart's bars.
function timeFormat(options) {
  const { format } = new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
  return (seconds) => format((seconds + report.offset) * 1000);
}
const clockTime = timeFormat({ hour: "2-digit", minute: "2-digit" });
const dayAndMonth = timeFormat({ day: "numeric", month: "short" });
const year = timeFormat({ year: "numeric" });
const date = (seconds) => dayAndMonth(seconds) + (year(seconds) === year(report.made) ? "" : ` ${year(seconds)}`);
const dateAndTime = (seconds) => `${date(seconds)}, ${clockTime(seconds)}`;

function duration(milliseconds) {
  const seconds = milliseconds / 1000;
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

// A run whose outcome is unknown stays out of the rate.
const judged = ([success, partial, failure]) => success + partial + failure;
const successRate = (outcomes) => (judged(outcomes) ? outcomes[0] / judged(outcomes) : null);

// A percentage of a handful of runs would say more than is known, and rounding must not hide a failure.
function successText(outcomes) {
  const rate = successRate(outcomes);
  if (rate === null) return "unknown";
  if (judged(outcomes) < 5) return `${outcomes[0]} of ${judged(outcomes)}`;
  return `${rate > 0 && rate < 1 ? Math.min(99, Math.max(1, Math.round(100 * rate))) : 100 * rate}%`;
}

const outcomesText = (outcomes) =>
  ["succeeded", "partial", "failed", "unknown"]
    .flatMap((word, index) => (outcomes[index] ? `${whole(outcomes[index])} ${word}` : []))
    .join(", ");
const setbacksText = ([, partial, failure]) => outcomesText([0, partial, failure]);

const period = report.days ? `in the last ${plural(report.days, "day")}` : "on record";
