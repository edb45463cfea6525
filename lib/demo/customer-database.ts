import pg from "pg";
import { CUSTOMERS, inventCustomers } from "./people";

const DATABASE = "company";
const ROLE = "company_crm";

const TABLES = `
  CREATE TABLE customers (
    id integer PRIMARY KEY,
    name text NOT NULL,
    email text NOT NULL,
    phone text NOT NULL,
    city text NOT NULL,
    tier text NOT NULL
  );
  CREATE TABLE orders (
    id integer PRIMARY KEY,
    customer_id integer NOT NULL REFERENCES customers,
    item text NOT NULL,
    total numeric(10, 2) NOT NULL,
    refunded numeric(10, 2) NOT NULL DEFAULT 0,
    status text NOT NULL,
    placed_on date NOT NULL
  );
  CREATE TABLE order_events (
    id integer PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    order_id integer NOT NULL REFERENCES orders ON DELETE CASCADE,
    event text NOT NULL
  );
  CREATE INDEX ON order_events (order_id);
  GRANT SELECT, INSERT, UPDATE, DELETE ON customers, orders, order_events TO ${ROLE}`;

const ORDERS = `
  INSERT INTO orders (id, customer_id, item, total, status, placed_on)
  SELECT
    10000 + n,
    1 + n * 37 % ${CUSTOMERS},
    (ARRAY['Desk lamp', 'Oak desk', 'Wool rug', 'Armchair', 'Bookshelf', 'Sofa', 'Stool'])[1 + n % 7],
    (ARRAY[49, 740, 210, 620, 330, 1290, 85])[1 + n % 7] + n % 4 * 12.5,
    CASE WHEN n % 31 = 0 THEN 'disputed' WHEN n % 17 = 0 THEN 'cancelled' ELSE 'delivered' END,
    current_date - 720 + n * 720 / 12000
  FROM generate_series(1, 12000) AS n`;

const ORDER_EVENTS = `
  INSERT INTO order_events (order_id, event)
  SELECT id, unnest(ARRAY['placed', status]) FROM orders ORDER BY id`;

/**
 * Makes the company's database on the workspace's PostgreSQL, if it is not there yet. Returns a URL for a role
 * that has the company's tables and can connect to no other database.
 */
export async function openCustomerDatabase(ownerUrl: string, password: string): Promise<string> {
  await withClient(ownerUrl, async (client) => {
    const exists = async (query: string, name: string) => (await client.query(query, [name])).rowCount === 1;

    const others = await client.query("SELECT datname FROM pg_database WHERE datname <> $1", [DATABASE]);
    const names = others.rows.map(({ datname }) => client.escapeIdentifier(datname));
    await client.query(`REVOKE ALL ON DATABASE ${names.join(", ")} FROM PUBLIC`);

    if (!(await exists("SELECT FROM pg_roles WHERE rolname = $1", ROLE)))
      await client.query(`CREATE ROLE ${ROLE} LOGIN PASSWORD ${client.escapeLiteral(password)}`);
    if (!(await exists("SELECT FROM pg_database WHERE datname = $1", DATABASE)))
      await client.query(`CREATE DATABASE ${DATABASE}`);
  });

  const url = new URL(ownerUrl);
  url.pathname = DATABASE;
  await withClient(url.href, fillOnce);
  return Object.assign(url, { username: ROLE, password }).href;
}

async function fillOnce(client: pg.Client): Promise<void> {
  if ((await client.query("SELECT to_regclass('customers') AS found")).rows[0].found) return;

  await client.query("BEGIN");
  await client.query(TABLES);
  await client.query("INSERT INTO customers SELECT * FROM json_populate_recordset(NULL::customers, $1)", [
    JSON.stringify(inventCustomers()),
  ]);
  await client.query(ORDERS);
  await client.query(ORDER_EVENTS);
  await client.query("COMMIT");
}

async function withClient(url: string, work: (client: pg.Client) => Promise<void>): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  await work(client).finally(() => client.end());
}
