import type { CSSResult } from 'lit'
import { barStyles } from './bars.ts'
import { dialogStyles } from './dialog.ts'
import { listStyles } from './list.ts'
import { noticeStyles } from './notice.ts'
import { previewStyles } from './preview.ts'

export const styles: CSSResult[] = [dialogStyles, barStyles, listStyles, noticeStyles, previewStyles]
