import { css } from 'lit'

export const previewStyles = css`
  .preview {
    position: relative;
    width: 42%;
    padding: 0 20px 18px;
    border-inline-start: 1px solid var(--_line);
    overflow: auto;
    overflow-wrap: anywhere;
  }

  /* Beside several rows it takes the list's height, or the panel would change with each move of the highlight. */
  dialog:not(.single, .record) .preview {
    contain: size;
    contain-intrinsic-height: 16em;
  }

  /* A record that was chosen has the list's room, and the list's keys do not work on it. */
  .record .preview {
    width: 100%;
    border: 0;
    outline: 0;
  }

  .record :is(.results, .chips, .hints) {
    display: none;
  }

  .preview .notice {
    height: 100%;
  }

  h2 {
    position: sticky;
    top: 0;
    padding: 16px 0 8px;
    background: var(--_background);
    font-size: 1.07em;
    font-weight: 600;
  }

  /* It stays in view, and must leave room for the text. */
  h2 span {
    display: block;
    max-height: min(4lh, 30cqh);
    overflow: auto;
  }

  .about {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 10px;
  }

  .about > bdi:not(.inactive),
  dt {
    color: var(--_muted);
    font-size: 0.86em;
  }

  dl {
    display: grid;
    gap: 10px;
    margin-top: 12px;
  }

  dl > :first-child {
    padding-top: 12px;
    border-top: 1px solid var(--_line);
  }

  /* A short value stands beside its name. */
  .short {
    display: grid;
    grid-template-columns: min(36%, 10em) 1fr;
    align-items: baseline;
    gap: 12px;
  }

  dd {
    font-size: 0.93em;
    line-height: 1.5;
    white-space: pre-line;
  }
`
