import pg from "pg";
import type { Role } from "@/lib/core/actor";
import { locateEmbeddedDatabase } from "@/lib/db/embedded/start";
import { callAction } from "./actions";
import { QUICK_PRODUCT } from "./command";
import { type Gatehouse, type ServerOptions, startGatehouse } from "./server";
import { trySignIn } from "./sign-in";

export const PASSWORD = "a password for the tests";

export interface Person {
  id: string;
  name: string;
  email: string;
  /** The Cookie header of their session. */
  cookie: string;
}

/** Starts the built product, creates its first admin through the printed link, and signs them in. */
export async function startProduct(options: ServerOptions = {}): Promise<Product> {
  const product = new Product(await startGatehouse({ program: QUICK_PRODUCT, migrated: true, ...options }));
  try {
    await product.createFirstAdmin();
  } catch (error) {
    await product.server.stop();
    throw error;
  }
  return product;
}

export function tokenOf(link: string): string {
  return new URL(link).hash.slice(1);
}

/** A running product, with shortcuts over HTTP for the steps that a test is not about. */
export class Product {
  readonly server: Gatehouse;
  admin: Person;
  #invited = 0;

  constructor(server: Gatehouse) {
    this.server = server;
  }

  get url(): string {
    return this.server.url;
  }

  async createFirstAdmin(): Promise<void> {
    const person = { name: "First Admin", email: "admin@example.com" };
    const token = tokenOf(this.server.firstAdminLink);
    await this.act("createFirstAdminAction", { ...person, token, password: PASSWORD }, { cookie: "" });
    const [{ id }] = await this.sql("SELECT id FROM users");
    this.admin = { id, ...person, cookie: await this.signIn(person.email) };
  }

  /** Runs a server action by its exported name, and returns its value. A refusal throws. */
  async act(name: string, input: unknown, { cookie }: { cookie: string } = this.admin) {
    const result = await callAction(this.url, { cookie }, name, input);
    if (!result.ok) throw new Error(`${name} was refused: ${result.code} ${result.message}`);
    return result.value;
  }

  async invite(role: Role, fields: object = {}) {
    const number = ++this.#invited;
    const name = `${role[0].toUpperCase()}${role.slice(1)} ${number}`;
    const person = { name, email: `${role}-${number}@example.com`, ...fields };
    const { id, link } = await this.act("inviteUserAction", { ...person, role });
    return { id, link, ...person };
  }

  /** A new user who has accepted their invitation and signed in. */
  async addPerson(role: Role, fields: object = {}): Promise<Person> {
    const { link, ...person } = await this.invite(role, fields);
    await this.act("setPasswordAction", { token: tokenOf(link), password: PASSWORD });
    return { ...person, cookie: await this.signIn(person.email) };
  }

  /** Opens one more session, and returns its Cookie header. */
  async signIn(email: string): Promise<string> {
    const { cookie, error } = await trySignIn(this.url, email, PASSWORD);
    if (error) throw new Error(`${email} could not sign in: ${error}`);
    return cookie;
  }

  /** A POST if there is a body. Uses the admin token unless given another, and returns the answer's JSON. */
  async api(path: string, body?: object, token = this.server.adminToken) {
    const response = await fetch(`${this.url}/api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  /** Returns the rows of one statement on the product's embedded database. */
  sql(text: string, values: unknown[] = []) {
    return this.withDatabase(async (client) => (await client.query(text, values)).rows);
  }

  /** One connection for as long as `use` runs, such as to hold a lock. */
  async withDatabase<Result>(use: (client: pg.Client) => Promise<Result>): Promise<Result> {
    const { url, close } = await locateEmbeddedDatabase(this.server.dataDir);
    // A test may stop the database under it. A query that meets that still fails.
    const client = new pg.Client(url).on("error", () => {});
    try {
      await client.connect();
      return await use(client);
    } finally {
      await client.end();
      close();
    }
  }
}
