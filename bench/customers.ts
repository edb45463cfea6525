const GIVEN = [
  "Olivia",
  "Noah",
  "Amelia",
  "Liam",
  "Sofia",
  "Ethan",
  "Grace",
  "Lucas",
  "Hannah",
  "Oscar",
  "Emily",
];
const FAMILY = ["Bennett", "Carter", "Diaz", "Foster", "Hughes", "Jensen", "Murphy", "Patel", "Sullivan"];
const KOREAN = ["김서연", "이도윤", "박지훈", "최수아", "정민준", "강하은", "조현우"];
const STREETS = ["Alder Road", "Long Acre", "Harbour Street", "Mill Lane", "Station Avenue"];

const ROWS = 500;
/** Where a call's own digits go, so that no two calls get the same addresses or numbers. */
const SLOT = "####";

const pick = (choices: string[], position: number) => choices[position % choices.length] as string;

/** As the source has it, or as the default masks show it. */
export function nameOfCustomer(id: number, masked = false): string {
  if (id % 3 === 0) return masked ? `${pick(KOREAN, id)[0]}**` : pick(KOREAN, id);
  return [pick(GIVEN, id), pick(FAMILY, id)].map((name) => (masked ? `${name[0]}***` : name)).join(" ");
}

function customer(id: number, masked: boolean) {
  const given = pick(GIVEN, id).toLowerCase();
  return {
    id,
    name: nameOfCustomer(id, masked),
    email: `${masked ? `${given[0]}***` : `${given}.${id}.${SLOT}`}@example.com`,
    phone: `010-${masked ? "****" : SLOT}-${String(id).padStart(4, "0")}`,
    address: masked ? "[***]" : `${SLOT} ${pick(STREETS, id)}, Unit ${id}, Springfield`,
    tier: id % 5 === 0 ? "VIP" : "standard",
    joined: "2026-03-14T09:26:53Z",
  };
}

const [RAW_PARTS, MASKED_PARTS] = [false, true].map((masked) =>
  JSON.stringify(Array.from({ length: ROWS }, (_, id) => customer(id, masked))).split(SLOT),
) as [string[], string[]];

/** About 100 KB of JSON: 500 rows with 2,000 personal values, three quarters of them this call's own. */
export function customerRows(call: number, masked = false): string {
  return (masked ? MASKED_PARTS : RAW_PARTS).join(String(1000 + (call % 9000)));
}
