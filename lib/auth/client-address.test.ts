import fc from "fast-check";
import { expect, it } from "vitest";
import { clientAddress, parseNetwork } from "./client-address";

const PROXIES = ["10.0.0.0/8", "::1"].map(parseNetwork);

it.each([
  ["192.0.2.7", "", "192.0.2.7"],
  ["::ffff:192.0.2.7", "", "192.0.2.7"],
  ["::1", "", "0:0:0:0::/64"],
  ["2001:db8::7", "", "2001:db8:0:0::/64"],
  ["2001:db8::2:a:b:c:d", "", "2001:db8:0:2::/64"],
  ["192.0.2.7", "198.51.100.1", "192.0.2.7"],
  ["::ffff:10.0.0.1", "198.51.100.1", "198.51.100.1"],
  ["::1", "203.0.113.9, 198.51.100.1, 10.1.1.1", "198.51.100.1"],
  ["10.0.0.1", "198.51.100.1:4711", "198.51.100.1"],
  ["10.0.0.1", "[2001:db8:0:2::9]:4711", "2001:db8:0:2::/64"],
  ["10.0.0.1", "198.51.100.1, unknown", "10.0.0.1"],
  ["", "198.51.100.1", "unknown"],
])("counts the peer %s, forwarding for %j, as %s", (peer, forwardedFor, counted) => {
  expect(clientAddress(peer, forwardedFor, PROXIES)).toBe(counted);
});

it("gives a client no say in its address", () => {
  const forged = fc.array(fc.oneof(fc.ipV4(), fc.ipV6(), fc.string(), fc.constant("10.0.0.2")));
  fc.assert(
    fc.property(forged, (entries) => {
      expect(clientAddress("192.0.2.7", entries.join(), PROXIES)).toBe("192.0.2.7");
      expect(clientAddress("10.0.0.1", [...entries, "192.0.2.7"].join(), PROXIES)).toBe("192.0.2.7");
    }),
    { seed: 1 },
  );
});

it.each(["proxy.example.com", "10", "10.0.0.0/33", "0.0.0.0/0", "10.0.0.0/", "::/8/8"])(
  "refuses %s as a network",
  (text) => {
    expect(parseNetwork(text)).toBeUndefined();
  },
);
