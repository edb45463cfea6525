// Tools that the gate runs itself, and a refusal.
import { gatehouse, RefusedError } from "gatehouse/sdk";

const { text } = await gatehouse.call("handbook__read", { path: "returns.md" });
console.log(text.trim());

try {
  await gatehouse.call("handbook__list");
} catch (error) {
  if (!(error instanceof RefusedError)) throw error;
  console.log(`Refused: ${error.code}`);
}
