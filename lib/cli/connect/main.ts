// The entry point of `gatehouse connect`. It is bundled apart, so that a client never waits for the server to load.
import { isGatehouseError } from "@/lib/core/errors";
import { isMisuse } from "../arguments";
import { help } from "../help";
import { Bridge } from "./bridge";
import { readGateAddress } from "./settings";

async function connect(operands: string[]): Promise<number> {
  if (operands.includes("--help") || operands.includes("-h")) {
    console.log(help());
    return 0;
  }
  try {
    const bridge = new Bridge(readGateAddress(operands, process.env), process.stdout);
    return (await bridge.run(process.stdin)) ? 0 : 1;
  } catch (error) {
    if (!isGatehouseError(error)) throw error;
    console.error(`gatehouse: ${error.message}`);
    return isMisuse(error) ? 2 : 1;
  }
}

const status = await connect(process.argv.slice(3));
// Open streams would keep the process alive, so it is ended as soon as its output has left.
process.stdout.write("", () => process.exit(status));
