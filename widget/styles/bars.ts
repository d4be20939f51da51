import { css } from 'lit'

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
    flex-wrap: wrap;
    gap: 0 12px;
    padding: 0 18px;
    border-bottom: 1px solid var(--_line);
  }

  input {
    flex: 1;
    min-width: 0;
    height: 3.5em;
    outline: 0;
    color: var(--_text);
    caret-color: var(--_accent);
    /* iOS zooms in on a smaller one. */
    font-size: max(16px, 1em * 16 / 14);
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
    flex: 1 0 100%;
    flex-wrap: wrap;
    min-width: 0;
    max-height: min(7.3em, 22cqh);
    margin-inline: -6px;
    padding-bottom: 10px;
    overflow: auto;
    outline: 0;
  }

  .chips button,
  .parent {
    max-width: 100%;
    padding: 4px 10px;
    border-radius: 7px;
    overflow: hidden;
    font-size: 0.93em;
    font-weight: 500;
    text-overflow: ellipsis;
  }

  .parent {
    display: flex;
    align-items: center;
    gap: 2px;
    max-width: 35%;
    margin-inline-start: -6px;
    padding-inline-start: 4px;
  }

  .parent bdi {
    overflow: hidden;
    text-overflow: ellipsis;
  }

  [aria-pressed='true'],
  .parent {
    background: var(--_line);
    color: var(--_text);
  }

  .narrows {
    background: color-mix(in srgb, var(--_accent) 18%, transparent);
  }

  .hints {
    /* Above the list, whose edge may fall between two pixels. */
    position: relative;
    border-top: 1px solid var(--_line);
    gap: 16px;
    padding: 0 18px;
  }

  .hints,
  .close {
    font-size: 0.86em;
  }

  .hints slot {
    flex: 1;
    justify-content: end;
  }

  /* On a phone, a footer with no button then takes no room. */
  .hints > :is(span, button) {
    height: 3.3em;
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
      gap: 0 8px;
      padding: 0 10px;
    }

    .field > svg {
      display: none;
    }
  }

  /* Above a phone's keyboard in landscape, the list gets all the room. The chips that narrow it move beside the input. */
  @container (height < 240px) {
    input,
    .close {
      height: 40px;
    }

    .close {
      order: 1;
    }

    .chips {
      flex: 0 1 auto;
      flex-wrap: nowrap;
      max-width: 40%;
      max-height: none;
      margin: 0;
      padding: 0;
      scrollbar-width: none;
    }

    .chips button:not(.narrows),
    .hints {
      display: none;
    }
  }
`
