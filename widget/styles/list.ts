import { css } from './css.ts'

export const listStyles = css`
  .results {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }

  #list {
    flex: 1;
    padding: 0 8px 8px;
    /* These two let the browser scroll it without painting it again. */
    contain: strict;
    background: var(--_background);
    overflow: hidden auto;
    overscroll-behavior: contain;
    /* Room for a group's heading above its first row. */
    scroll-padding: 40px 0 8px;
    outline: 0;
  }

  /* A long group is neither laid out nor painted while it is out of view. */
  [role='group']:has(> :nth-child(40)) {
    content-visibility: auto;
    contain-intrinsic-size: auto 2000px;
  }

  [aria-disabled] {
    opacity: 0.55;
    transition: opacity 0.15s;
    pointer-events: none;
  }

  .heading {
    display: flex;
    align-items: center;
    gap: 7px;
    padding: 12px 10px 4px;
    color: var(--_muted);
    font-size: 12px;
    font-weight: 500;
  }

  .heading svg {
    width: 14px;
  }

  a {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: 1px 10px;
    padding: 9px 10px;
    border-radius: 8px;
    color: inherit;
    text-decoration: none;
    overflow-wrap: anywhere;
    cursor: pointer;
    contain: content;
  }

  a[aria-selected='true'] {
    background: var(--_tint);
  }

  .more,
  .cut-off {
    padding: 4px 10px;
  }

  .more {
    color: var(--_accent);
    font-size: 12px;
    cursor: pointer;
  }

  :dir(rtl) > :is([data-icon='next'], [data-icon='arrow']) {
    scale: -1 1;
  }

  a svg,
  i {
    display: block;
    width: 16px;
    height: 20px;
    font-style: normal;
    color: var(--_muted);
  }

  .title,
  .query {
    flex: 1;
    min-width: 0;
  }

  .title {
    font-weight: 500;
  }

  /* A title is cut only if the excerpt shows a match. Otherwise it wraps, since the match may be at its end. */
  .title:has(~ .excerpt mark),
  .query,
  .excerpt,
  .badge {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }

  .subtitle,
  .excerpt {
    width: 100%;
    color: var(--_muted);
    font-size: 13px;
  }

  /* Text in the other direction still lines up with its neighbours. */
  [dir] {
    text-align: left;
  }

  :dir(rtl) > [dir] {
    text-align: right;
  }

  mark {
    border-radius: 3px;
    background: color-mix(in srgb, var(--_accent) 13%, transparent);
    color: var(--_accent);
    font-weight: 600;
    /* A ligature such as fi would carry the colour past the match. */
    font-variant-ligatures: no-common-ligatures;
  }

  .badge {
    max-width: 35%;
    padding: 0 7px;
    border-radius: 6px;
    background: color-mix(in srgb, var(--_badge) 14%, transparent);
    /* The lightness is fixed, so that any colour the host picks can be read. */
    color: light-dark(oklch(from var(--_badge) 0.42 c h), oklch(from var(--_badge) 0.84 calc(c * 0.7) h));
    font-size: 11px;
    font-weight: 500;
  }

  time,
  .also,
  .cut-off {
    color: var(--_muted);
    font-size: 12px;
  }

  @media (width < 676px) {
    a {
      padding-block: 12px;
    }

    .excerpt {
      display: -webkit-box;
      -webkit-box-orient: vertical;
      -webkit-line-clamp: 2;
      white-space: normal;
    }
  }

  /* The title has a line of its own, above the time and the badge. */
  @container (width < 300px) {
    #list {
      padding-inline: 0;
    }

    .title:first-child {
      flex-basis: 100%;
    }

    .badge {
      max-width: 100%;
    }
  }

  @container (height < 240px) {
    #list {
      scroll-padding: 24px 0 0;
    }

    .heading,
    a {
      padding-block: 4px;
    }
  }
`
