// A small shop, as an application that knows nothing of search would keep it. Every name and number is made up.

const TABLES = `
  CREATE TYPE order_status AS ENUM ('open', 'paid', 'shipped', 'refunded');
  CREATE TABLE customers (id serial PRIMARY KEY, name text NOT NULL, email text UNIQUE, phone text, city text,
    birthday date, password_digest text);
  CREATE TABLE products (id serial PRIMARY KEY, name text NOT NULL, sku text UNIQUE, description text,
    in_stock boolean NOT NULL);
  CREATE TABLE product_tags (product_id int REFERENCES products, tag text, PRIMARY KEY (product_id, tag));
  CREATE TABLE orders (id serial PRIMARY KEY, number int UNIQUE NOT NULL, customer_id int NOT NULL REFERENCES customers,
    status order_status NOT NULL, note text, placed_at timestamptz NOT NULL);
  CREATE TABLE order_lines (id serial PRIMARY KEY, order_id int NOT NULL REFERENCES orders,
    product_id int NOT NULL REFERENCES products, quantity int NOT NULL);
  CREATE TABLE help_articles (id serial PRIMARY KEY, title text NOT NULL, body text);
  CREATE TABLE audit_logs (id serial PRIMARY KEY, action text, changes jsonb);`

const ROWS = `
  INSERT INTO customers (name, email, phone, city) VALUES
    ('Ada Sample', 'ada@example.com', '+1 202 555 0143', 'Leeds'),
    ('Ada Sample', 'ada.sample@example.org', '+1 202 555 0188', 'Porto'),
    ('Bo Placeholder', 'bo@example.com', '+1 202 555 0117', 'Malmö'),
    ('Cleo Testwell', 'cleo@example.net', '+1 202 555 0162', 'Lyon'),
    ('Dev Mockford', 'dev@example.com', '+1 202 555 0109', 'Pune'),
    ('Example Café', 'hello@cafe.example', '+1 202 555 0175', 'Graz');
  INSERT INTO products (name, sku, description, in_stock) VALUES
    ('Walnut sofa', 'WS-100', 'Three seats, with linen cushions.', true),
    ('Oak dining table', 'OT-210', 'Seats six, or eight with its leaf.', true),
    ('Brass desk lamp', 'BL-305', 'Dimmable, with a cloth cord.', true),
    ('Wool blanket', 'WB-410', 'Herringbone, 140 by 200 cm.', false),
    ('Ceramic teapot', 'CT-520', 'Holds four cups. Safe in a dishwasher.', true),
    ('Folding garden chair', 'GC-630', 'Oiled acacia.', true),
    ('Pine bookshelf', 'PB-740', 'Five shelves, packed flat.', false);
  INSERT INTO product_tags VALUES (1, 'living room'), (2, 'kitchen'), (3, 'gift'), (4, 'living room'), (4, 'gift'),
    (5, 'kitchen'), (5, 'gift'), (6, 'outdoor'), (7, 'living room');
  INSERT INTO orders (number, customer_id, status, note, placed_at)
    SELECT number, customer, status::order_status, note, now() - days * interval '1 day' FROM (VALUES
      (1041, 1, 'refunded', 'Arrived with a cracked lid.', 41),
      (1042, 3, 'shipped', 'Leave at the side door.', 33),
      (1043, 6, 'shipped', 'Deliver before opening time.', 26),
      (1044, 2, 'shipped', NULL, 19),
      (1045, 4, 'refunded', 'Too wide for the stairs.', 14),
      (1046, 5, 'paid', 'Gift wrap, no receipt.', 8),
      (1047, 1, 'paid', NULL, 5),
      (1048, 6, 'open', 'Invoice by post.', 2),
      (1049, 4, 'open', NULL, 1)) AS sample(number, customer, status, note, days);
  INSERT INTO order_lines (order_id, product_id, quantity) VALUES
    (1, 5, 1), (2, 7, 2), (2, 3, 1), (3, 6, 8), (4, 2, 1), (5, 1, 1), (6, 4, 1), (6, 5, 1), (7, 3, 2), (8, 5, 6), (9, 7, 1);
  INSERT INTO help_articles (title, body) VALUES
    ('Returns and refunds', '<p>Send anything back within <strong>30&nbsp;days</strong>, and we refund it in full.</p>'),
    ('Delivery times', '<p>Small parcels take two days. Furniture comes <em>by appointment</em>.</p>'),
    ('Caring for wood', '<p>Oil walnut and oak twice a year, and keep them out of the sun.</p>');`

export const SHOP = TABLES + ROWS
