// A small shop with two tenants. All names and numbers are made up.
export const SHOP_TABLES = `
  CREATE TYPE order_status AS ENUM ('open', 'paid', 'refunded');
  CREATE TABLE regions (id int PRIMARY KEY, name text, notes jsonb);
  CREATE TABLE customers (id int PRIMARY KEY, tenant_id int, name text, city text, region_id int REFERENCES regions,
    referrer_id int REFERENCES customers, seen_at timestamptz);
  CREATE TABLE orders (id serial PRIMARY KEY, number int, customer_id int REFERENCES customers ON DELETE SET NULL,
    status order_status, is_gift boolean DEFAULT false, note text, placed date);
  CREATE TABLE order_lines (order_id int REFERENCES orders, code text, item text, PRIMARY KEY (order_id, code));
  CREATE TABLE line_notes (order_id int, code text, note text, FOREIGN KEY (order_id, code) REFERENCES order_lines);
  CREATE TABLE articles (id serial PRIMARY KEY, title text);`

export const SHOP_ROWS = `
  INSERT INTO regions VALUES (1, 'Northlands', '{"motto": "frosty", "api_key": "hush"}'), (2, 'Southlands', NULL);
  INSERT INTO customers VALUES (1, 1, 'Tova Quill', 'Leeds', 1, NULL), (2, 2, 'Tova Quill', 'Porto', 2, 1), (3, 1, 'Ivo Marsh', NULL, 1, NULL);
  INSERT INTO orders (number, customer_id, status, note, placed) VALUES (10248, 1, 'refunded', NULL, '2026-01-05'),
    (10249, 2, 'paid', 'replaces order 10248', '2026-02-05'), (10250, 3, 'paid', NULL, '2026-03-05'), (10251, NULL, 'open', 'walk-in', NULL);
  INSERT INTO order_lines VALUES (1, 'A,"1"', 'Walnut sofa'), (1, 'SALE_25', 'Walnut stool'), (2, 'SALE_25', 'Walnut shelf');
  INSERT INTO line_notes VALUES (1, 'SALE_25', 'wobbly');
  INSERT INTO articles (title) VALUES ('Caring for walnut')`

export const SHOP_SETTINGS = `
  timeout_ms = 30000
  [[sources]]
  category = "customers"
  table = "customers"
  id = "id"
  title = "name"
  subtitle = ["city", "referrer_id.city"]
  fields = ["city", "region_id.notes"]
  filters = ["tenant_id", "region_id.name"]
  [[sources]]
  category = "orders"
  table = "orders"
  id = "id"
  title = "number"
  subtitle = ["customer_id.name", "status"]
  fields = ["customer_id.name", "customer_id.region_id.name", "status", "note"]
  filters = { status = "status", is_gift = "is_gift", tenant_id = "customer_id.tenant_id" }
  time = "placed"
  link = "/{customer_id.tenant_id}/orders/{id}"
  [[sources]]
  category = "order_lines"
  table = "order_lines"
  id = ["order_id", "code"]
  title = "item"
  subtitle = "order_id.number"
  link = "/orders/{order_id}/lines/{code|django}"
  [[sources.children]]
  table = "line_notes"
  parent = ["order_id", "code"]
  fields = ["note"]
  [[sources]]
  category = "articles"
  table = "articles"
  id = "id"
  title = "title"
  unfiltered = true`
