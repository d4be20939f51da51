import { css } from './css.ts'

/** The input, the chips and the footer. */
export const barStyles = css`
  .field,
  .close,
  .chips,
  .hints,
  .hints > * {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    color: var(--_muted);
    white-space: nowrap;
  }

  .field {
    gap: 12px;
    padding: 0 18px;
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
    height: 44px;
  }

  .chips {
    flex-wrap: wrap;
    max-height: min(102px, 22cqh);
    padding: 0 12px 10px;
    overflow: auto;
  }

  .chips button,
  .parent {
    padding: 4px 10px;
    border-radius: 7px;
    font-size: 13px;
    font-weight: 500;
  }

  [aria-pressed='true'],
  .parent {
    background: var(--_line);
    color: var(--_text);
  }

  .body {
    border-block: 1px solid var(--_line);
  }

  .hints {
    gap: 16px;
    padding: 0 18px;
  }

  .hints,
  .close {
    font-size: 12px;
  }

  .hints slot {
    flex: 1;
    justify-content: end;
  }

  /* On a phone, a footer with no button then takes no room. */
  .hints > :is(span, button) {
    height: 40px;
  }

  kbd:last-of-type {
    margin-inline-end: 3px;
  }

  @media (width < 560px), (height < 480px), (pointer: coarse) {
    .hints > span,
    kbd {
      display: none;
    }
  }

  /* A finger scrolls one row of chips sideways, which a mouse cannot. */
  @media (pointer: coarse) {
    .chips {
      flex-wrap: nowrap;
      scrollbar-width: none;
    }
  }

  @container (width < 300px) {
    .field,
    .hints {
      gap: 8px;
      padding: 0 10px;
    }

    .field > svg {
      display: none;
    }
  }

  /* Above a phone's keyboard in landscape, the list gets all the room. */
  @container (height < 240px) {
    input,
    .close {
      height: 40px;
    }

    .chips,
    .hints {
      display: none;
    }
  }
`
