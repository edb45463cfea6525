import { escapeMarkup, inertLine, type Message } from "./message";

const LONGEST_SUBJECT = 200;
const LONGEST_LINE = 2000;

const BUTTON =
  "display:inline-block;padding:8px 14px;border-radius:6px;background:#18181b;color:#fff;text-decoration:none";

export function emailContent({ title, sentence, facts, link }: Message) {
  const line = (text: string) => inertLine(text, LONGEST_LINE);
  const inHtml = (text: string) => escapeMarkup(line(text));
  const rows = facts.map(
    ({ label, text }) =>
      `<tr><td style="padding:2px 16px 2px 0;color:#52525b;vertical-align:top">${label}</td><td>${inHtml(text)}</td></tr>`,
  );

  return {
    subject: inertLine(title, LONGEST_SUBJECT),
    text: [
      line(sentence),
      facts.map(({ label, text }) => `${label}: ${line(text)}`).join("\n"),
      `${link.label}: ${link.url}\n`,
    ]
      .filter(Boolean)
      .join("\n\n"),
    html: [
      '<div style="font:14px/1.5 system-ui,sans-serif">',
      `<p style="font-size:17px;font-weight:600">${inHtml(sentence)}</p>`,
      `<table role="presentation" style="font-size:14px">${rows.join("")}</table>`,
      `<p><a href="${escapeMarkup(new URL(link.url).href)}" style="${BUTTON}">${link.label}</a></p>`,
      "</div>",
    ].join("\n"),
  };
}
