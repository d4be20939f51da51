import { css } from 'lit'

/** The theme and the panel. Variables that start with `--_` are private. */
export const dialogStyles = css`
  /*
   * Nothing is inherited but the colour scheme, the direction and custom properties.
   * The page's own rules win on the host, so the reset is repeated where they cannot reach.
   */
  :host,
  .reset {
    all: initial;
    display: contents;
    color-scheme: inherit;
  }

  * {
    box-sizing: border-box;
    margin: 0;
    scrollbar-width: thin;
    scrollbar-color: var(--_line) transparent;
  }

  [hidden] {
    display: none !important;
  }

  dialog {
    --_background: var(--butler-search-background, light-dark(#fff, #1b1c20));
    --_text: var(--butler-search-text, light-dark(#18191d, #eeeff2));
    --_accent: var(--butler-search-accent, light-dark(#4a4fd4, #a5abff));
    --_muted: color-mix(in srgb, var(--_text) 66%, var(--_background));
    --_line: color-mix(in srgb, var(--_text) 11%, transparent);
    --_tint: color-mix(in srgb, var(--_text) 6.5%, transparent);
    --_greatest-height: min(var(--butler-search-height, 40em), 100dvh - 32px);

    /* It is centred when it is full, and shrinks from below, so that the input never moves. */
    width: var(--butler-search-width, calc(860em / 14));
    max-height: var(--_greatest-height);
    margin: calc((100dvh - var(--_greatest-height)) / 2) auto auto;
    padding: 0;
    border: 0;
    border-radius: var(--butler-search-radius, 14px);
    overflow: hidden;
    container-type: inline-size;
    flex-direction: column;
    background: var(--_background);
    color: var(--_text);
    /* 14 px at the usual size. The reset makes an em the browser's setting, where a rem would be the page's. */
    font: 0.875em/calc(20 / 14) var(--butler-search-font, Inter, system-ui, sans-serif);
    box-shadow: 0 0 0 1px var(--_line), 0 4px 12px #0000001a, 0 24px 64px #0000004d;
    outline: 1px solid transparent;
    -webkit-tap-highlight-color: transparent;
  }

  dialog[open] {
    display: flex;
    animation: appear 0.12s ease-out;
  }

  ::backdrop {
    background: var(--butler-search-backdrop, #08090c73);
    touch-action: none;
  }

  @keyframes appear {
    from {
      opacity: 0;
      scale: 0.98;
    }
  }

  svg {
    flex: none;
    width: 1.15em;
    height: 1.15em;
    fill: none;
    stroke: currentcolor;
    stroke-width: 1.4;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  input,
  button {
    padding: 0;
    border: 0;
    background: none;
    color: inherit;
    font: inherit;
  }

  button {
    flex: none;
    border-radius: 6px;
    cursor: pointer;
  }

  button:hover {
    color: var(--_text);
  }

  :is(button, section):focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: -2px;
  }

  kbd {
    min-width: 1.8em;
    padding: 0 5px;
    border-radius: 5px;
    background: var(--_tint);
    font: inherit;
    font-size: 0.92em;
    line-height: 1.8;
    text-align: center;
  }

  .body {
    display: flex;
    flex: auto;
    min-height: 0;
  }

  @media (width < 560px) or (height < 480px) {
    dialog {
      inset: var(--_top) auto auto var(--_left);
      width: var(--_width);
      height: var(--_height);
      max-width: none;
      max-height: none;
      margin: 0;
      border-radius: 0;
      transform: scale(var(--_scale));
      transform-origin: 0 0;
      /* A phone's keyboard makes the panel smaller, and leaves the viewport of media queries as it is. */
      container-type: size;
    }
  }

  /* These drop backgrounds. */
  @media (forced-colors) {
    [aria-selected='true'],
    [aria-pressed='true'] {
      outline: 2px solid Highlight;
      outline-offset: -2px;
    }
  }

  @media (prefers-reduced-motion) {
    * {
      animation: none !important;
      transition: none !important;
    }
  }
`
