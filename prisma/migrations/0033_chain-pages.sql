-- The statistics take a new chain for a short one. Left to choose, PostgreSQL would then sort all the rest of it for each page.
CREATE FUNCTION chain_page(chain text, after bigint, through int, size int) RETURNS SETOF records
LANGUAGE sql STABLE SET enable_sort = off AS $$
  SELECT * FROM records WHERE records.chain = chain_page.chain AND seq > after AND seq <= through ORDER BY seq LIMIT size
$$;
