import path from "node:path";
import type { DataType, PersonalType } from "@/lib/masking/data-types";
import { findSensitive } from "@/lib/masking/detect/find";
import { readJsonLines } from "./files";
import type { Report } from "./report";
import { describeStreaming } from "./streaming";

/** The labels that name one of our types. The others, such as organisations and ages, count only in "all types". */
const TYPES: Record<string, PersonalType> = {
  PERSON: "name",
  STREET_ADDRESS: "address",
  ADDRESS: "address",
  EMAIL_ADDRESS: "email",
  EMAIL: "email",
  PHONE_NUMBER: "phone",
  PHONE: "phone",
  CREDIT_CARD: "card",
  CARD: "card",
  IBAN_CODE: "iban",
  ACCOUNT: "bank_account",
  US_SSN: "ssn",
  RRN: "resident_number",
  FRN: "resident_number",
  PASSPORT: "passport",
  US_DRIVER_LICENSE: "licence",
  DRIVER_LICENSE: "licence",
  IP_ADDRESS: "ip_address",
  IP: "ip_address",
  DT_BIRTH: "birth_date",
};

const LEAST_RECALL = { email: 0.97, card: 0.97, iban: 0.97, ssn: 0.97, resident_number: 0.97, phone: 0.9 };
const LEAST_PRECISION = 0.9;

interface Range {
  start: number;
  end: number;
}

/** A labelled value, with each place where it stands. */
interface Label {
  type: PersonalType | undefined;
  places: Range[];
}

interface Sample {
  text: string;
  labels: Label[];
}

interface Score {
  n: number;
  found: number;
  precision: number;
  recall: number;
}

type Judged = Sample & { findings: (Range & { type: DataType })[] };

/** Scores the free-text detectors on labelled English and Korean texts. */
export async function evaluatePii(folder: string): Promise<Report> {
  const report: Report = {
    table: {},
    notes: [
      "A label is found, and a finding is right, when the two overlap. By type, their types must agree.",
      '"together" covers the types above it, whichever of them was found. "all types" adds the labels that Gatehouse does not look for.',
      "Rows count from 0. Errors were studied on even rows only, so the odd rows are the fairer estimate.",
    ],
    targets: [],
  };
  addLanguage(report, "English", await readEnglish(path.join(folder, "presidio-synth-v2.jsonl")), 0.7);
  addLanguage(report, "Korean", await readKorean(path.join(folder, "ko-pii-generated-eval.jsonl")), 0.8);
  return report;
}

function addLanguage(report: Report, language: string, samples: Sample[], leastRecall: number): void {
  const rows = samples.map((sample) => ({ ...sample, findings: findSensitive(sample.text) }));
  const oddRows = rows.filter((_, index) => index % 2 === 1);
  const types = new Set(rows.flatMap(({ labels }) => labels.flatMap(({ type }) => type ?? [])));

  const measure = (title: string, counts: (type: DataType | undefined) => boolean) => {
    const all = score(rows, counts);
    const odd = score(oddRows, counts);
    report.table[`${language}: ${title}`] = {
      n: all.n,
      found: all.found,
      precision: all.precision.toFixed(3),
      recall: all.recall.toFixed(3),
      "odd n": odd.n,
      "odd precision": odd.precision.toFixed(3),
      "odd recall": odd.recall.toFixed(3),
    };
    return all;
  };
  const aim = (title: string, value: number, least: number) =>
    report.targets.push({ target: `${language}: ${title} is at least ${least}`, met: value >= least });

  for (const type of [...types].sort()) {
    const { recall } = measure(type, (other) => other === type);
    const least = (LEAST_RECALL as Partial<Record<PersonalType, number>>)[type];
    if (least) aim(`recall on ${type}`, recall, least);
  }
  const together = measure("together", (type) => types.has(type as PersonalType));
  aim("precision over names, addresses and identifiers", together.precision, LEAST_PRECISION);
  aim("recall over names, addresses and identifiers", together.recall, leastRecall);
  measure("all types", () => true);

  const valuesIn = ({ text, labels }: Sample) =>
    labels.flatMap(({ type, places: [place] }) => (type && place ? text.slice(place.start, place.end) : []));
  const texts = samples.map((sample) => ({ text: sample.text, values: valuesIn(sample) }));
  report.notes.push(`${language}, streamed: ${describeStreaming(texts)}`);
}

function score(rows: Judged[], counts: (type: DataType | undefined) => boolean): Score {
  const total = { labels: 0, recalled: 0, findings: 0, right: 0 };
  for (const row of rows) {
    const labels = row.labels.filter(({ type }) => counts(type));
    const findings = row.findings.filter(({ type }) => counts(type));
    total.labels += labels.length;
    total.findings += findings.length;
    total.recalled += labels.filter((label) => findings.some((found) => overlaps(label, found))).length;
    total.right += findings.filter((found) => labels.some((label) => overlaps(label, found))).length;
  }
  return {
    n: total.labels,
    found: total.findings,
    precision: total.right / total.findings,
    recall: total.recalled / total.labels,
  };
}

function overlaps({ places }: Label, found: Range): boolean {
  return places.some(({ start, end }) => start < found.end && found.start < end);
}

async function readEnglish(file: string): Promise<Sample[]> {
  const rows = await readJsonLines<{ text: string; spans: (Range & { type: string })[] }>(file);
  return rows.map(({ text, spans }) => {
    const toUnits = (codePoints: number) => [...text].slice(0, codePoints).join("").length;
    const labels = spans.map(({ type, start, end }) => ({
      type: TYPES[type],
      places: [{ start: toUnits(start), end: toUnits(end) }],
    }));
    return { text, labels };
  });
}

/** These labels have no offsets, so each stands for every occurrence of its text. */
async function readKorean(file: string): Promise<Sample[]> {
  const rows = await readJsonLines<{ text: string; pii: { type: string; text: string }[] }>(file);
  return rows.map(({ text, pii }) => ({
    text,
    labels: pii.map((label) => ({ type: TYPES[label.type], places: occurrences(text, label.text) })),
  }));
}

function occurrences(text: string, value: string): Range[] {
  const places: Range[] = [];
  for (
    let start = text.indexOf(value);
    start >= 0 && value;
    start = text.indexOf(value, start + value.length)
  ) {
    places.push({ start, end: start + value.length });
  }
  return places;
}
