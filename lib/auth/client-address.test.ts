import { expect, it } from "vitest";
import { networkOf } from "./client-address";

it.each([
  ["192.0.2.7", "192.0.2.7"],
  ["::ffff:192.0.2.7", "192.0.2.7"],
  ["::1", "0:0:0:0::/64"],
  ["2001:db8::7", "2001:db8:0:0::/64"],
  ["2001:db8::2:a:b:c:d", "2001:db8:0:2::/64"],
  ["2001:db8:0:2:1:2:3:4", "2001:db8:0:2::/64"],
])("counts %s as %s", (address, network) => {
  expect(networkOf(address)).toBe(network);
});
