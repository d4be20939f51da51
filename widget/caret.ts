/**
 * Notes where the caret is, if it is in an editable element, and returns what puts it back.
 * A closing dialog gives the focus back by itself, but only text fields remember their caret.
 */
export function rememberCaret(): () => void {
  let focused = document.activeElement
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement
  // Chromium shows a selection inside a shadow root to that root alone.
  const root = focused?.getRootNode() as Partial<Document> | undefined
  const selection = root?.getSelection?.() ?? getSelection()
  const isEditing = (focused as HTMLElement | null)?.isContentEditable && selection?.rangeCount
  // A range follows changes to the text, and plain offsets would not.
  const range = isEditing ? selection.getRangeAt(0).cloneRange() : undefined
  return () => {
    if (range) selection?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset)
  }
}
