// Numbers, written exactly as bench/report/wording.py writes them.
export const DASH = "–";

export function number(value, digits) {
  if (value === null) return DASH;
  // On an exact half, toFixed rounds up and Python to the even digit.
  const isHalf = Math.abs(value * 2 ** (digits + 1)) % 2 === 1;
  const size = Math.abs(isHalf ? (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits : value);
  const [whole, fraction] = size.toFixed(digits).split(".");
  const sign = value < 0 && Number(size.toFixed(digits)) > 0 ? "−" : "";
  return sign + whole.replace(/\B(?=(\d{3})+$)/g, ",") + (fraction ? `.${fraction}` : "");
}

export function signed(value, digits) {
  const text = number(value, digits);
  return value > 0 && /[1-9]/.test(text) ? `+${text}` : text;
}

export function standing(tier, wouldBe) {
  if (wouldBe) return `would be no. ${wouldBe}`;
  return !tier ? "" : tier === 1 ? "top tier" : `tier ${tier}`;
}

export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
