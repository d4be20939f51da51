import { css } from 'lit'

export const listStyles = css`
  .results {
    position: relative;
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
  }

  #list {
    flex: auto;
    min-height: 0;
    padding: 0 8px 8px;
    /* These two let the browser scroll it without painting it again. */
    contain: content;
    background: var(--_background);
    overflow: hidden auto;
    overscroll-behavior: contain;
    /* Room for a group's heading above its first row. */
    scroll-padding: 3em 0 8px;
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
    font-size: 0.86em;
    font-weight: 500;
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
    background: color-mix(in srgb, var(--_accent) 14%, transparent);
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--_accent) 55%, transparent);
    --_muted: color-mix(in srgb, var(--_text) 76%, var(--_background));
  }

  .more,
  .cut-off {
    padding: 4px 10px;
  }

  .more {
    color: var(--_accent);
    font-size: 0.86em;
    cursor: pointer;
  }

  :dir(rtl) > :is([data-icon='next'], [data-icon='back'], [data-icon='arrow']) {
    scale: -1 1;
  }

  a svg,
  i {
    display: block;
    width: 1.15em;
    height: 1lh;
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

  .faded {
    color: var(--_muted);
    font-weight: 400;
  }

  /* A title wraps, since the match may be at its end. Only a very long one is cut, if the excerpt shows a match. */
  .title:has(~ .excerpt mark) {
    display: -webkit-box;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    overflow: hidden;
  }

  .meta {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 10px;
    max-width: 50%;
    min-height: 1lh;
  }

  .meta:not(:has(*)) {
    display: none;
  }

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
    font-size: 0.93em;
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

  .badge,
  .inactive {
    padding: 0 7px;
    border-radius: 6px;
    font-size: 0.79em;
    font-weight: 500;
    line-height: 1.8;
  }

  .inactive {
    box-shadow: inset 0 0 0 1px color-mix(in srgb, var(--_text) 28%, transparent);
    color: var(--_muted);
  }

  .badge {
    background: color-mix(in srgb, var(--_badge) 14%, transparent);
    /* The lightness is fixed, so that any colour the host picks can be read. */
    color: light-dark(oklch(from var(--_badge) 0.42 c h), oklch(from var(--_badge) 0.84 calc(c * 0.7) h));
  }

  time,
  .also,
  .cut-off {
    color: var(--_muted);
    font-size: 0.86em;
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

  /* The time and the badge go under a title that needs their room. */
  @container (width < 36em) {
    .title:first-child {
      flex-basis: auto;
    }

    .meta {
      max-width: 100%;
    }
  }

  @container (width < 300px) {
    #list {
      padding-inline: 0;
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
