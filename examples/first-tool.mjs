// One function behind the gate. Its result comes back masked.
import { Gatehouse } from "gatehouse/sdk";
import { z } from "zod";

const gate = new Gatehouse({ source: "crm" });

const findCustomer = gate.tool({
  name: "find_customer",
  description: "Looks a customer up by id.",
  input: z.object({ id: z.string() }),
  effect: "read",
  zone: "internal",
  run: ({ id }) => ({ id, email: "ada.lovelace@example.com", plan: "pro" }),
});

console.log(JSON.stringify(await findCustomer({ id: "c-7" })));
