// Settings for `npm run manifest`, which writes custom-elements.json from the element's class and its comments.
export default {
  globs: ['widget/butler-search.ts'],
  litelement: true,
  packagejson: false,
  quiet: true,
  plugins: [
    {
      name: 'as-published',
      packageLinkPhase({
        customElementsManifest: {
          modules: [module],
        },
      }) {
        module.path = 'dist/index.mjs'
        for (const { declaration } of module.exports) declaration.module = module.path
        for (const element of module.declarations) {
          element.members = element.members.filter(
            ({ name }) => !name.startsWith('#') && !name.endsWith('EventListener'),
          )
          // These are the names of constants, which tell a reader nothing.
          for (const item of [...element.members, ...element.attributes])
            if (item.default?.startsWith('default')) delete item.default
        }
      },
    },
  ],
}
