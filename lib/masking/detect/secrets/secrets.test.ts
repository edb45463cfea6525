import { expect, test } from "vitest";
import { findSecrets } from "../find";

const found = (text) => findSecrets(text).map(({ start, end }) => text.slice(start, end));

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => "a1B2c3D4e5F6g7H8".repeat(8).slice(0, length);
const marker = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const keyLines = [marker("BEGIN"), random(64), random(64), "Zz9==", marker("END")];

test.each([
  `⟦AKIA${"IOSFODNN7EXAMPLE"}⟧`,
  `use ⟦ghp_${random(36)}⟧.`,
  `⟦sk-ant-api03-${random(80)}⟧`,
  `+⟦sk_live_${random(24)}⟧`,
  `"first\\n⟦xoxb-123456789012-${random(24)}⟧"`,
  `⟦AIza${random(35)}⟧`,
  `⟦eyJ${random(20)}.eyJ${random(30)}.${random(43)}⟧`,
  `https://hooks.slack.com/services/⟦T012AB/B034CD/${random(24)}⟧`,
  `key:\n⟦${keyLines.join("\n")}⟧\nnext`,
  `"⟦${keyLines.join("\\n")}⟧\\n"`,
  `⟦${keyLines.join("\r\n")}⟧`,
  `⟦${keyLines.slice(0, 3).join("\n")}⟧`,
  "postgres://app:⟦p@ss:w0rd⟧@db:5432/app",
  "redis://:⟦secret⟧@cache",
  `Authorization: Bearer ⟦${random(30)}⟧`,
  '"authorization": "Basic ⟦dXNlcjpwYXNz⟧"',
  "password=⟦hunter2⟧",
  "DB_PASSWORD: ⟦s3cr3t!⟧",
  "  POSTGRES_PASSWORD: ⟦postgres⟧\n  PORT: 1",
  "export DB_PASSWORD=⟦a)b,c;9}x⟧\n",
  "DB_PASSWORD=⟦Xy(9$kk⟧\r\n",
  "JWT_SECRET=⟦supersecret⟧",
  "Server=db;Password=⟦swordfish⟧;Port=1",
  "https://example.com/?user=a&password=⟦swordfish⟧&x=1",
  `{"api_key": "⟦${random(20)}⟧"}`,
  `{\\"password\\":\\"⟦hunter2⟧\\"}`,
  "const password: string = '⟦correct horse battery staple⟧';",
  `aws_secret_access_key = ⟦wJalrXUtnFEMI/K7MDENG/${"bPxRfiCYEXAMPLEKEY"}⟧`,
  `GITHUB_TOKEN=⟦${random(24)}⟧`,
  "<password>⟦hunter22⟧</password>",
  "mysql --password ⟦hunter2⟧ -h db",
  "The password is ⟦hunter2⟧.",
  "비밀번호는 ⟦qwer1234!⟧입니다",
])("finds %s", (sample) => {
  expect(found(sample.replace(/[⟦⟧]/g, ""))).toEqual([/⟦([^⟧]*)⟧/.exec(sample)[1]]);
});

test.each([
  "password = getPassword()",
  "password=getPassword()",
  "password = input",
  "const password = user.password2;",
  "connect(user=user, password=pw)",
  "{\n  password: hashed\n}",
  "  password: hashedPassword,",
  "token: string",
  "password: string;",
  "apiKey: process.env.API_KEY",
  "PASSWORD=${PASSWORD}",
  "PASSWORD=$(cat /run/db1)",
  "password: ${{ secrets.DB_PASSWORD }}",
  'api_key = "<your-api-key>"',
  'api_key = "YOUR_API_KEY"',
  "OPENAI_API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx",
  "postgres://user:password@localhost/db",
  "postgres://app:${DB_PASS}@db/app",
  "http://localhost:3000/@scope/name",
  "Authorization: Bearer $TOKEN",
  "Bearer authentication is required",
  'password: "Enter your password"',
  'INVALID_PASSWORD: "invalid_password"',
  "ER_NOT_VALID_PASSWORD = 1819;",
  'if (password === "") return',
  'token: "identifier"',
  `"nextPageToken": "${random(24)}"`,
  '"@octokit/auth-token": "^6.0.0"',
  `"integrity": "sha512-${random(20)}+AKIA${"IOSFODNN7EXAMPLE"}/${random(40)}=="`,
  'class="sk-folding-cube-spinner"',
  `text.startsWith("${marker("BEGIN")}") && text.endsWith("${marker("END")}")`,
  "PWD=/home/app1",
  "password=********",
  "password=[REDACTED]",
  "jane@example.com 010-1234-5678",
])("leaves alone %s", (text) => {
  expect(found(text)).toEqual([]);
});
