-- Sample data. answers.json holds what release f42648e answered on it, with the settings beside it.
CREATE SCHEMA general;
CREATE TABLE general.sessions (id int PRIMARY KEY, prompt text, result text, started_at timestamptz);
CREATE TABLE general.state (key text PRIMARY KEY, value jsonb, updated_at timestamptz);
CREATE TABLE invoices (id int PRIMARY KEY, number text, memo text, tags text[], issued_at timestamptz, void boolean);
CREATE TABLE invoice_lines (invoice_id int, description text, added_at timestamptz);

INSERT INTO general.sessions VALUES
  (1, 'Order green tea', 'The tea is ordered.', '2026-01-01Z'),
  (2, 'Plan the morning', 'Tea at nine, then a walk.', '2026-01-02Z'),
  (3, 'Steam the rice', 'Done this morning.', '2026-01-03Z');
INSERT INTO general.state VALUES ('tea', '{"kind": "green", "pin code": "1234"}', '2026-01-04Z');
INSERT INTO invoices VALUES
  (1, 'TEA-1', 'A morning delivery', '{paid}', '2026-01-05Z', false),
  (2, 'INV-2', 'Cups', '{tea}', '2026-01-06Z', false),
  (3, 'TEA-3', 'Never sent', '{}', '2026-01-07Z', true);
INSERT INTO invoice_lines VALUES (2, 'A green teapot', '2026-01-06Z');
