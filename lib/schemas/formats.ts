import { isIPv4, isIPv6 } from "node:net";

type Format = { description: string; test: (text: string) => boolean };

// Every expression here takes linear time: it is anchored and unambiguous, or runs on text of bounded length.
const DATE = /^(\d{4})-(\d\d)-(\d\d)$/;
const TIME = /^([01]\d|2[0-3]):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])([01]\d|2[0-3]):?([0-5]\d))$/i;
const DURATION =
  /^P(?=.)(?:\d+W|(?:\d+Y)?(?:\d+M)?(?:\d+D)?(?:T(?=.)(?:\d+H)?(?:\d+M)?(?:\d+(?:\.\d+)?S)?)?)$/;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const LABEL = /^(?!-)[a-z\d-]{1,63}(?<!-)$/i;
const WORLD_LABEL = /^(?!-)[\p{L}\p{M}\p{N}-]{1,63}(?<!-)$/u;
const MAILBOX_WORD = /^[\w!#$%&'*+/=?^`{|}~\P{ASCII}-]+$/u;
const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const NEVER_IN_URI = /[\s\p{Cc}<>"\\]|%(?![\da-fA-F]{2})/u;

const MAX_HOSTNAME_LENGTH = 253;
const MAX_EMAIL_LENGTH = 254;
const MAX_DURATION_LENGTH = 100;
const MAX_IP_LENGTH = 45;
const MINUTES_IN_A_DAY = 24 * 60;

const EMAIL: Format = { description: "an e-mail address", test: isEmail };
const URI: Format = {
  description: "an absolute URI, with spaces percent-encoded",
  test: (text) => SCHEME.test(text) && !NEVER_IN_URI.test(text),
};
const URI_REFERENCE: Format = {
  description: "a URI or a relative reference, with spaces percent-encoded",
  test: (text) => !NEVER_IN_URI.test(text),
};

/** The string formats that are asserted. Any other format is an annotation. */
export const FORMATS: ReadonlyMap<unknown, Format> = new Map(
  Object.entries<Format>({
    date: { description: "a date, as YYYY-MM-DD", test: isDate },
    time: { description: "a time with an offset, as hh:mm:ssZ", test: isTime },
    "date-time": {
      description: "a date and time with an offset, as YYYY-MM-DDThh:mm:ssZ",
      test: (text) => isDate(text.slice(0, 10)) && /[Tt ]/.test(text.charAt(10)) && isTime(text.slice(11)),
    },
    duration: {
      description: "an ISO 8601 duration, such as PT15M",
      test: (text) => text.length <= MAX_DURATION_LENGTH && DURATION.test(text),
    },
    email: EMAIL,
    "idn-email": EMAIL,
    hostname: { description: "a host name", test: (text) => isHostname(text.replace(/\.$/, ""), LABEL) },
    "idn-hostname": { description: "a host name", test: (text) => isHostname(text, WORLD_LABEL) },
    ipv4: { description: "an IPv4 address", test: (text) => text.length <= MAX_IP_LENGTH && isIPv4(text) },
    ipv6: {
      description: "an IPv6 address",
      test: (text) => text.length <= MAX_IP_LENGTH && !text.includes("%") && isIPv6(text),
    },
    uri: URI,
    url: URI,
    iri: URI,
    "uri-reference": URI_REFERENCE,
    "iri-reference": URI_REFERENCE,
    uuid: { description: "a UUID", test: (text) => UUID.test(text) },
    "json-pointer": { description: "a JSON Pointer", test: (text) => !/^[^/]|~(?![01])/.test(text) },
  }),
);

function isDate(text: string): boolean {
  const [, year, month, day] = DATE.exec(text) ?? [];
  const date = new Date(0);
  date.setUTCFullYear(Number(year), Number(month) - 1, Number(day));
  return date.getUTCMonth() === Number(month) - 1 && date.getUTCDate() === Number(day);
}

function isTime(text: string): boolean {
  const match = TIME.exec(text);
  if (!match) return false;
  const [, hour, minute, second, sign, offsetHour = 0, offsetMinute = 0] = match;
  if (second !== "60") return true;

  // A leap second can only end a UTC day.
  const offset = (sign === "-" ? -1 : 1) * (Number(offsetHour) * 60 + Number(offsetMinute));
  return (Number(hour) * 60 + Number(minute) - offset + 1) % MINUTES_IN_A_DAY === 0;
}

function isHostname(text: string, label: RegExp): boolean {
  return text.length <= MAX_HOSTNAME_LENGTH && text.split(".").every((part) => label.test(part));
}

function isEmail(text: string): boolean {
  const at = text.indexOf("@");
  if (at === -1 || text.length > MAX_EMAIL_LENGTH || /\s/.test(text)) return false;
  const words = text.slice(0, at).split(".");
  return words.every((word) => MAILBOX_WORD.test(word)) && isHostname(text.slice(at + 1), WORLD_LABEL);
}
