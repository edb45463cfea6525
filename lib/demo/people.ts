export const CUSTOMERS = 5000;
export const VIP_CUSTOMERS = 1247;

const words = (text: string) => text.split(" ");
const spellings = (text: string) => words(text).map((pair) => pair.split(":") as [string, string]);

// The lists have lengths with no common factor, so that stepping through them meets every combination.
const GIVEN = words(
  "Alice Ben Clara Daniel Ella Felix Grace Henry Iris Jack Kate Leo Maya Noah Olivia Peter Ruby",
);
const FAMILY = words(
  "Adams Baker Carter Davies Evans Foster Gray Hughes Irwin Jones Knight Lewis Moore Nolan Owens Price Reed Shaw Turner",
);
const KOREAN_GIVEN = spellings(
  "길동:gildong 민준:minjun 서연:seoyeon 지호:jiho 하은:haeun 도윤:doyun 수아:sua 예준:yejun 지우:jiu 현우:hyeonu 유진:yujin 은서:eunseo 태양:taeyang",
);
const KOREAN_FAMILY = spellings(
  "홍:hong 김:kim 이:lee 박:park 최:choi 정:jung 강:kang 조:cho 윤:yoon 장:jang 한:han",
);
const DOMAINS = ["example.com", "example.org", "example.net"];

export interface Customer {
  id: number;
  name: string;
  email: string;
  phone: string;
  city: string;
  tier: "VIP" | "standard";
}

/** The same every time. No address or number can be anyone's: all are reserved for examples, or unassigned. */
export function inventCustomers(): Customer[] {
  return Array.from({ length: CUSTOMERS }, (_, index) => {
    const id = index + 1;
    const { mailbox, ...person } = index % 2 === 0 ? korean(index / 2) : english((index - 1) / 2);
    // 1,999 shares no factor with 5,000, so the remainders are a shuffle of 0 to 4,999.
    const tier = (index * 1999) % CUSTOMERS < VIP_CUSTOMERS ? "VIP" : "standard";
    return { id, ...person, email: `${mailbox}${id}@${pick(DOMAINS, id)}`, tier };
  });
}

function korean(index: number) {
  const [given, family] = [pick(KOREAN_GIVEN, index), pick(KOREAN_FAMILY, index)];
  return {
    name: family[0] + given[0],
    mailbox: `${given[1]}.${family[1]}`,
    phone: `010-0000-${1234 + index}`,
    city: pick(["서울", "부산", "서울", "대전", "인천"], index),
  };
}

function english(index: number) {
  const name = `${pick(GIVEN, index)} ${pick(FAMILY, index)}`;
  const digits = String(index % 1000).padStart(3, "0");
  const place =
    index % 3 === 0
      ? { phone: `+1 212-555-01${digits.slice(1)}`, city: "New York" }
      : { phone: `+44 7700 900${digits}`, city: pick(["London", "Leeds"], index) };
  return { name, mailbox: name.toLowerCase().replace(" ", "."), ...place };
}

export function pick<Item>(items: Item[], turn: number): Item {
  return items[turn % items.length] as Item;
}
