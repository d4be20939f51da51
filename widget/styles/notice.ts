import { css } from 'lit'

/** A notice is `alone` when it stands in for the list, and `aside` when there are rows. */
export const noticeStyles = css`
  .notice {
    display: flex;
    flex: none;
    align-items: center;
    gap: 12px;
    color: var(--_muted);
  }

  .detail {
    overflow-wrap: anywhere;
    font-size: 0.93em;
  }

  [data-icon='alert'] {
    color: light-dark(#b45309, #f5b94f);
  }

  .retry {
    padding: 4px 12px;
    border: 1px solid var(--_line);
    background: var(--_background);
    color: var(--_text);
    font-size: 0.93em;
    font-weight: 500;
  }

  .alone {
    flex: auto;
    flex-direction: column;
    justify-content: safe center;
    min-height: 0;
    padding: 28px 32px;
    overflow: auto;
    text-align: center;
  }

  .alone svg {
    width: 22px;
    height: 22px;
    stroke-width: 1.1;
  }

  .alone.failed .message {
    margin-bottom: 2px;
    color: var(--_text);
    font-weight: 500;
  }

  /* A long one scrolls, and leaves the list its share. */
  .aside {
    max-height: 40cqh;
    overflow: auto;
  }

  .aside.failed {
    flex-wrap: wrap;
    gap: 4px 12px;
    padding: 8px 18px;
    border-top: 1px solid var(--_line);
    background: #f59e0b14;
  }

  .aside:not(.failed) {
    order: -1;
  }

  .aside:not(.failed) p:not(:empty) {
    padding: 10px 18px 0;
  }

  .aside [role='status'] {
    flex: 1 1 11em;
  }

  /* The rows speak for themselves; their count is for screen readers. */
  .aside:not([data-state='start'], [data-state='error'], [data-state='unfinished']) .message {
    position: absolute;
    bottom: 0;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }

  .aside :is([data-icon='search'], slot) {
    display: none;
  }

  .spinner {
    width: 22px;
    height: 22px;
    border: 2px solid var(--_line);
    border-top-color: var(--_accent);
    border-radius: 50%;
    animation: spin 0.8s linear infinite;
  }

  .aside .spinner {
    position: absolute;
    inset-block-start: 13px;
    inset-inline-end: 18px;
    width: 16px;
    height: 16px;
  }

  @container (height < 240px) or (width < 300px) {
    .alone {
      gap: 4px;
      padding: 4px 10px;
    }

    .notice svg,
    .aside[data-state='start'] {
      display: none;
    }

    .aside.failed {
      padding: 4px 10px;
    }
  }

  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }
`
