import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { personalTypes } from "../data-types";
import { findSensitive } from "./find";

const found = (text) => findSensitive(text).map(({ type, start, end }) => [type, text.slice(start, end)]);

/** In each sample, ⟦ and ⟧ enclose exactly what must be found. */
const SAMPLES = {
  email: [
    "Write to ⟦jane.doe+billing@mail.example.co.uk⟧.",
    "메일은⟦gildong@example.kr⟧로 보내세요",
    "'⟦o'brien@example.ie⟧'",
    "**⟦jane@example.com⟧**",
    "**Email:**⟦jane@example.com⟧",
    "⟦stanisław.wójcik@example.pl⟧",
    "https://example.com/?to=⟦jane%40example.com⟧&x=1",
    String.raw`"line\n⟦jane@example.com⟧"`,
    "⟦ｊａｎｅ＠ｅｘａｍｐｌｅ．ｃｏｍ⟧",
  ],
  phone: [
    "⟦(415)5550132⟧",
    "⟦415-555-0132 x12⟧ or ⟦415.555.0133⟧",
    "⟦+1 (415) 555-0132⟧",
    "⟦+44 (0)20 7946 0958⟧",
    "⟦+821012345678⟧",
    "⟦+55 (12) 3923-5555⟧",
    "⟦010-1234-5678⟧로 연락",
    "⟦01012345678⟧",
    "⟦０１０－１２３４－５６７８⟧",
    "⟦010–1234–5678⟧",
    "⟦02-345-6789⟧, ⟦031)123-4567⟧",
    "⟦020 7946 0958⟧",
    "⟦06 12 34 56 78⟧",
    "Phone: ⟦4155550132⟧",
    "Call me on ⟦555 0132⟧",
    "phone,id\n⟦415-555-0132⟧,7",
    "Ask about your order on ⟦415-555-0132⟧",
    "7,⟦415-555-0132⟧,9",
  ],
  card: [
    "⟦4111111111111111⟧",
    "⟦4111 1111 1111 1111⟧ 12/28",
    "⟦3782 822463 10005⟧",
    "⟦5312-3456-7890-1234⟧",
    "card number ⟦1234567812345678⟧",
    "카드번호 ⟦1234 5678 9012 3456⟧",
  ],
  iban: ["⟦DE89 3704 0044 0532 0130 00⟧ EUR", "⟦gb82west12345698765432⟧", "IBAN: ⟦DE00370400440532013000⟧"],
  bank_account: ["Account number: ⟦12345678⟧", "국민은행 ⟦123456-01-234567⟧", "⟦110-123-456789⟧ (신한은행)"],
  ssn: ["⟦536-22-8145⟧", "SSN ⟦536228145⟧", "Tax ID: ⟦536-22-8145⟧"],
  resident_number: [
    "⟦850315-2345678⟧입니다",
    "번호는⟦850315-2345678⟧이고",
    "⟦900101-5123456⟧",
    "주민등록번호: ⟦8503152345678⟧",
    "⟦８５０３１５－２３４５６７８⟧",
  ],
  passport: ["Passport no. ⟦C03005988⟧", "여권번호: ⟦M123A4567⟧", "출국자 명단 ⟦M12345678⟧"],
  licence: [
    "My driver's license number is ⟦D123-4567-8901⟧",
    "⟦11-23-456789-01⟧",
    "운전면허 ⟦서울 12-345678-90⟧",
  ],
  ip_address: ["from ⟦203.0.113.7⟧:443.", "⟦2001:db8::8a2e:370:7334⟧", "[⟦fe80::1⟧]:80", "::ffff:⟦10.1.2.3⟧"],
  name: [
    "⟦John Smith⟧",
    "Please ask ⟦Maria de la Cruz⟧ today",
    "Dr. ⟦Okonkwo⟧ will see you",
    "Dear ⟦Xiomara⟧,",
    "Yesterday ⟦François Tremblay⟧ called",
    "⟦Mary-Jane O'Connor⟧",
    "⟦Robert J. Zyzzyx⟧",
    "Full name: ⟦JOHN SMITH⟧",
    "my name is ⟦john smith⟧ and i need help",
    "I sent it to ⟦Jennifer⟧ last week",
    "⟦Grace Park⟧ and ⟦Smith, John⟧",
    "Hi ⟦Bob⟧,",
    "⟦Kim Min-jun⟧",
    "⟦홍길동⟧ 고객님",
    "성명: ⟦남궁민수⟧",
    "⟦김민수⟧입니다",
    "어제 ⟦박서연⟧에게 보냈습니다",
    "담당자: ⟦이준⟧",
  ],
  address: [
    "Ship to ⟦1600 Pennsylvania Avenue NW, Washington, DC 20500⟧ today",
    "⟦221B Baker Street, London NW1 6XE⟧",
    "⟦Flat 2, 10 High St⟧",
    "⟦350 5th Ave Suite 300\nNew York, NY 10118⟧",
    "⟦Hauptstraße 5, 10115 Berlin⟧",
    "⟦12 rue de Rivoli, 75001 Paris⟧",
    "⟦Via Roma 10⟧",
    "⟦Keizersgracht 123⟧",
    "⟦P.O. Box 1234⟧",
    "it is ⟦42 elm street⟧ now",
    "⟦서울특별시 강남구 테헤란로 123, 4층 (역삼동)⟧으로",
    "⟦경기도 성남시 분당구 정자동 178-1⟧",
    "⟦부산 해운대구 센텀중앙로 79번길 12 한빛아파트 101동 202호⟧",
  ],
  birth_date: [
    "DOB: ⟦03/15/1985⟧",
    "born on ⟦March 15, 1985⟧",
    "생년월일: ⟦1985년 3월 15일⟧",
    "⟦1985.03.15⟧생",
  ],
};

describe.each(Object.entries(SAMPLES))("%s", (type, samples) => {
  test.each(samples)("%s", (sample) => {
    const values = [...sample.matchAll(/⟦([^⟧]*)⟧/g)].map(([, value]) => [type, value]);
    expect(found(sample.replace(/[⟦⟧]/g, ""))).toEqual(values);
  });
});

const LOOK_ALIKES = {
  ids: ["cus_4111111111111111", "id: 4111111111111111", "1234567890", "PROJ-1234567", "1180591620717411303"],
  UUIDs: ["request 12345678-1234-4234-8234-123456789012 failed", "01012345-6789-4abc-8def-010123456789"],
  timestamps: ["card charged at 1701011234563", "결제 시각 1701011234567", '{"at":1712345678901}'],
  "dates and times": [
    "on 2024-01-15 10:30:00",
    "01-02-2024 10:30",
    "03/15/1985",
    "12:30:45",
    "2020 2021 2022 2023",
  ],
  amounts: ["$4155550132", "1,234,567.89", "+1234567.89", "계좌 잔액 12000000원", "0.4111111111111111"],
  "order and tracking numbers": [
    "Order #415-555-0132",
    "order 112-1234567-1234567",
    "ORD-2024-0115-1234",
    "1Z999AA10123456784",
    "9400 1000 0000 0000 0000 00",
    "Tracking number: 4111 1111 1111 1111",
    "주문번호 240115-1234567",
    "사업자등록번호 123-45-67890",
  ],
  versions: [
    "version 1.2.3.4",
    "v10.2.3.4",
    "Chrome/120.0.0.0",
    "1.2.3.4.5",
    "pkg@1.2.3",
    "pkg@1.2.3-beta.rc",
  ],
  "addresses of no one": [
    "127.0.0.1",
    "0.0.0.0:8080",
    "255.255.255.0",
    "::1",
    "00:1a:2b:3c:4d:5e",
    "std::abs",
  ],
  "a UUID whose start passes the IBAN check": ["see ba436406-a631-435a-a52f-caf4c66f6fa7"],
  hashes: ["commit 4155550132abcdef4155550132abcdef41555501", "d41d8cd98f00b204e9800998ecf8427e"],
  "remotes and files": ["git@github.com:acme/app.git", "ssh://deploy@example.com/app", "icon@2x.png"],
  "names of things": [
    "Visual Studio Code",
    "Wireless Mouse Pro",
    "acme/billing-service",
    "Johnson Controls Inc",
    "San Francisco",
    "Costa Rica",
    "Apache Kafka",
    "a 2 TB Hard Drive",
    "Fixed in Sprint 12, Ticket 12345",
    "We opened an office in Victoria last May",
    "## Getting Started",
    "name: Build and Test",
    "Deploy with Jenkins and Ruby",
    "iPhone 15 Pro Max",
    "George Washington University",
    "이미지 전송이 정상적으로 완료되었습니다",
    "고객님, 배송지 변경은 신청서 작성 후 가능합니다",
    "추가로 3개를 주문했습니다",
  ],
  "masked values": [
    "010-****-1234",
    "홍**",
    "홍** 고객님",
    "j***@example.com",
    "850315-*******",
    "**** **** **** 1111",
  ],
};

describe.each(Object.entries(LOOK_ALIKES))("leaves alone %s", (_, texts) => {
  test.each(texts)("%s", (text) => expect(found(text)).toEqual([]));
});

test("finds the sample of every type that the docs list", () => {
  const page = readFileSync(new URL("../../../docs/detection.md", import.meta.url), "utf8");
  const rows = [...page.matchAll(/^\| `(\w+)` \| `(.+?)` \|/gm)];
  expect(rows.map(([, type]) => type)).toEqual([...personalTypes, "secret"]);
  for (const [, type, sample] of rows) expect(findSensitive(sample).map((span) => span.type)).toEqual([type]);
});

test("a secret wins an overlap", () => {
  expect(found("postgres://app:s3cr3t@db.example.com/app")).toEqual([["secret", "s3cr3t"]]);
  expect(found("password=010-1234-5678")).toEqual([["secret", "010-1234-5678"]]);
});

test("offsets count UTF-16 units", () => {
  expect(findSensitive("😀 a@example.com")).toMatchObject([{ start: 3, end: 16 }]);
});

test("neighbouring values keep their own bounds", () => {
  expect(found("John Smith John.Smith@example.com 415-555-0132")).toEqual([
    ["name", "John Smith"],
    ["email", "John.Smith@example.com"],
    ["phone", "415-555-0132"],
  ]);
});
