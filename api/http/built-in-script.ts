/** The text of `dist/butler-search.js`, for a bundle that runs far from that file. The build fills it in. */
export const builtInScript: string = ''
