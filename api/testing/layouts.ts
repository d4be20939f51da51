// The tables of each version of Butlers, cut down to what search meets.
import { BUTLERS, butlerTables, CHAT_TABLES } from '../../demo/database/schema.ts'

const ID = 'id uuid PRIMARY KEY DEFAULT gen_random_uuid()'
const TIMES = 'created_at timestamptz NOT NULL DEFAULT now(), updated_at timestamptz NOT NULL DEFAULT now()'
export const COLLECTION = '00000000-0000-4000-8000-000000000001'

const spec = BUTLERS.map(butler => butlerTables(butler)).join('')

const collections = items => `
  DROP TABLE general.entities;
  CREATE TABLE general.collections (${ID}, name text NOT NULL);
  INSERT INTO general.collections VALUES ('${COLLECTION}', 'Shelf');
  CREATE TABLE general.${items} (
    ${ID}, collection_id uuid NOT NULL DEFAULT '${COLLECTION}' REFERENCES general.collections,
    data jsonb NOT NULL DEFAULT '{}', tags jsonb NOT NULL DEFAULT '[]', ${TIMES});`

const early = `${spec} ${collections('entities')}
  DROP TABLE relationship.notes, relationship.contacts;
  CREATE TABLE relationship.contacts (${ID}, name text NOT NULL, details jsonb, archived_at timestamptz, ${TIMES});
  CREATE TABLE relationship.notes (${ID}, contact_id uuid NOT NULL, content text, created_at timestamptz DEFAULT now());`

export const EARLY_TO_BETWEEN = `
  ALTER TABLE relationship.contacts ADD first_name varchar, ADD last_name varchar, ADD company varchar;
  ALTER TABLE relationship.notes ADD body text;`

const facts = schema => `
  CREATE TABLE ${schema}.facts (
    ${ID}, subject text NOT NULL DEFAULT 'owner', predicate text NOT NULL, content text NOT NULL DEFAULT '',
    validity text NOT NULL DEFAULT 'active', sensitivity text NOT NULL DEFAULT 'normal', metadata jsonb, entity_id uuid,
    created_at timestamptz NOT NULL DEFAULT now());`

export const SPEC_TO_CURRENT = `${collections('collection_items')} ${facts('health')} ${facts('relationship')}
  ALTER TABLE general.collections ADD custody_private boolean NOT NULL DEFAULT false;
  DROP TABLE relationship.notes;
  CREATE TABLE relationship.contact_entity_map (contact_id uuid PRIMARY KEY DEFAULT gen_random_uuid(), entity_id uuid);
  CREATE TABLE relationship.entity_facts (
    ${ID}, subject uuid NOT NULL, predicate text NOT NULL, object text NOT NULL, validity text NOT NULL DEFAULT 'active',
    ${TIMES});
  CREATE TABLE public.entities (
    ${ID}, canonical_name varchar NOT NULL, entity_type varchar NOT NULL DEFAULT 'person',
    aliases text[] NOT NULL DEFAULT '{}', metadata jsonb, listed boolean NOT NULL DEFAULT true, ${TIMES});
  CREATE TABLE public.entity_info (${ID}, value text);
  CREATE TABLE general.butler_secrets (${ID}, secret_value text);`

export const CHATS = CHAT_TABLES

export const saiki = schema => `
  CREATE SCHEMA ${schema};
  CREATE TABLE ${schema}.kv (key varchar(255) PRIMARY KEY, value jsonb NOT NULL);
  CREATE TABLE ${schema}.lists (
    id bigserial PRIMARY KEY, key varchar(255) NOT NULL, item jsonb NOT NULL, created_at timestamptz NOT NULL DEFAULT now());`

export const GARDEN = `
  CREATE SCHEMA garden;
  CREATE TABLE garden.entity (
    uuid text PRIMARY KEY DEFAULT gen_random_uuid(), type text NOT NULL, data jsonb NOT NULL, derived_from text,
    superseded_by text, ${TIMES});
  CREATE TABLE garden.item (
    uuid text PRIMARY KEY DEFAULT 'soil_' || gen_random_uuid(), _type text NOT NULL, data jsonb NOT NULL, metadata jsonb,
    superseded_by text, canonical_at timestamptz NOT NULL DEFAULT now());`

export const preset = (name, schema) => `[[sources]]\npreset = "${name}"\nschema = "${schema}"\n`

export const LAYOUTS = { spec, early, between: early + EARLY_TO_BETWEEN, current: spec + SPEC_TO_CURRENT }
