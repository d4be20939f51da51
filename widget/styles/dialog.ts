import { css } from 'lit'

/** The theme, the panel, the input and the key hints. Variables that start with `--_` are private. */
export const dialogStyles = css`
  /* Nothing is inherited but the colour scheme, the direction and custom properties. */
  :host {
    all: initial;
    display: contents;
    color-scheme: inherit;
  }

  * {
    box-sizing: border-box;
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

    /* Centred at its full height, and hung from the top so that the input stays put as the list grows. */
    width: min(660px, 100% - 16px);
    max-width: none;
    max-height: min(560px, 100dvh - 16px);
    margin: max(8px, 50dvh - 280px) auto auto;
    padding: 0;
    border: 0;
    border-radius: 14px;
    overflow: hidden;
    flex-direction: column;
    background: var(--_background);
    color: var(--_text);
    font: 14px/20px var(--butler-search-font, Inter, system-ui, sans-serif);
    box-shadow: 0 0 0 1px var(--_line), 0 4px 12px #0000001a, 0 24px 64px #0000004d;
    outline: 1px solid transparent;
    -webkit-tap-highlight-color: transparent;
  }

  dialog[open] {
    display: flex;
    animation: appear 0.12s ease-out;
  }

  ::backdrop {
    background: #08090c73;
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
    width: 16px;
    height: 16px;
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

  button:focus-visible {
    outline: 2px solid var(--_accent);
    outline-offset: 2px;
  }

  kbd {
    min-width: 20px;
    padding: 0 5px;
    border-radius: 5px;
    background: var(--_tint);
    font: inherit;
    font-size: 11px;
    text-align: center;
  }

  .field,
  .close,
  .hints,
  .hints span {
    display: flex;
    flex: none;
    align-items: center;
    color: var(--_muted);
  }

  .field {
    gap: 12px;
    padding: 0 18px;
    border-bottom: 1px solid var(--_line);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 56px;
    outline: 0;
    color: var(--_text);
    caret-color: var(--_accent);
    /* iOS zooms in on a smaller one. */
    font-size: 16px;
  }

  ::placeholder {
    color: var(--_muted);
    opacity: 1;
  }

  .close {
    gap: 8px;
    min-height: 32px;
    font-size: 12px;
  }

  .close:hover {
    color: var(--_text);
  }

  .hints {
    gap: 16px;
    padding: 9px 18px;
    border-top: 1px solid var(--_line);
    font-size: 12px;
  }

  .hints span {
    gap: 4px;
  }

  .hints kbd:last-of-type {
    margin-inline-end: 3px;
  }

  @media (width < 560px) {
    dialog {
      max-height: calc(100dvh - 64px);
      margin-top: 8px;
    }

    .hints,
    kbd {
      display: none;
    }

    .close {
      min-height: 44px;
      font-size: 14px;
    }
  }

  @media (prefers-reduced-motion) {
    dialog[open] {
      animation: none;
    }
  }
`
