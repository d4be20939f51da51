import { css } from './css.ts'

export const previewStyles = css`
  .preview {
    position: relative;
    width: 42%;
    padding: 18px 20px;
    border-inline-start: 1px solid var(--_line);
    overflow: auto;
    overflow-wrap: anywhere;
    font-size: 13px;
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
    font-size: 15px;
    font-weight: 600;
  }

  .about {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 10px;
    margin: 8px 0 14px;
  }

  .preview p,
  dd {
    white-space: pre-line;
  }

  .about,
  dt {
    color: var(--_muted);
    font-size: 12px;
  }

  dt {
    margin-top: 12px;
    padding-top: 10px;
    border-top: 1px solid var(--_line);
  }
`
