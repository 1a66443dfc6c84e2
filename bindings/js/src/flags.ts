/** The command's flags. `build.mjs` replaces this declaration with one made from the library's table of options. */
export type Flags = object;
