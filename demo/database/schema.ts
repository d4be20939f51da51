/** The tables that every butler has. */
function coreTables(schema: string): string {
  return `
    CREATE SCHEMA IF NOT EXISTS ${schema};
    CREATE TABLE ${schema}.sessions (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      prompt text NOT NULL,
      result text,
      started_at timestamptz NOT NULL DEFAULT now()
    );
    CREATE TABLE ${schema}.state (
      key text PRIMARY KEY,
      value jsonb NOT NULL,
      updated_at timestamptz NOT NULL DEFAULT now()
    );`
}

/** The tables that one butler has, by that butler's name. */
const OWN_TABLES: Record<string, (schema: string) => string> = {
  relationship: schema => `
    CREATE TABLE ${schema}.contacts (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      first_name varchar,
      last_name varchar,
      company varchar,
      updated_at timestamptz DEFAULT now()
    );
    CREATE TABLE ${schema}.notes (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      contact_id uuid NOT NULL REFERENCES ${schema}.contacts,
      body text,
      created_at timestamptz DEFAULT now()
    );`,
  general: schema => `
    CREATE TABLE ${schema}.entities (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      title text,
      data jsonb NOT NULL DEFAULT '{}',
      tags jsonb NOT NULL DEFAULT '[]',
      updated_at timestamptz NOT NULL DEFAULT now()
    );`,
  health: schema => `
    CREATE TABLE ${schema}.research (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
      title text NOT NULL,
      content text NOT NULL,
      tags jsonb NOT NULL DEFAULT '[]',
      updated_at timestamptz NOT NULL DEFAULT now()
    );`,
}

export const BUTLERS = ['general', 'health', 'relationship', 'switchboard']

export function butlerTables(butler: string, schema = butler): string {
  return coreTables(schema) + (OWN_TABLES[butler]?.(schema) ?? '')
}

/** The dashboard's chats, with every butler. */
export const CHAT_TABLES = `
  CREATE TABLE public.dashboard_conversations (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    butler_name text NOT NULL,
    title text,
    created_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now()
  );
  CREATE TABLE public.dashboard_messages (
    id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
    conversation_id uuid NOT NULL REFERENCES public.dashboard_conversations,
    role text NOT NULL DEFAULT 'user',
    content text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
  );`
