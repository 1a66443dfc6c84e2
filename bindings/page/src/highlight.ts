/** Colours the tokens of the assembly that is in view. */

import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";

const tokens = new MatchDecorator({
  regexp: /(?<comment>;.*)|(?<literal>"(?:\\.|[^"\\])*"|(?<!\S)-?\d\S*)|(?<id>%[^\s;]+)|(?<opcode>\bOp[A-Z]\w*)/g,
  decoration: ({ groups = {} }) => Decoration.mark({ class: Object.keys(groups).find((kind) => groups[kind]) }),
});

export const highlight = ViewPlugin.define(
  (view) => ({
    decorations: tokens.createDeco(view),
    update(update: ViewUpdate) {
      this.decorations = tokens.updateDeco(update, this.decorations);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
