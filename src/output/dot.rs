//! The control flow around a diagnostic, in the DOT language of Graphviz.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display, Write};

use crate::facts::flow::{Cfg, ConstructIndex, ConstructKind, Graph, Node, Structure, branch_targets};
use crate::grammar::Op;
use crate::module::{Arg, Inst, Module, Offset};
use crate::report::Diagnostic;

/// Draws the function that holds a diagnostic, if one does: its blocks, grouped by construct, with the fault in red.
pub(crate) fn control_flow_dot(module: &Module, diagnostic: &Diagnostic) -> Option<String> {
    let location = diagnostic.location?;
    let site = module.inst(Offset(u32::try_from(location.offset).ok()?)).at(location.operand_word);
    let started = module.functions.partition_point(|function| function.offset <= site.inst.offset);
    let function = module.functions.get(started.checked_sub(1)?).filter(|function| !function.blocks.is_empty())?;
    let end = module.insts_from(function.offset).find(|inst| inst.op == Op::FunctionEnd);
    if end.is_some_and(|end| end.offset < site.inst.offset) {
        return None;
    }
    let (mut cfg, mut structure) = (Cfg::default(), Structure::default());
    cfg.reset(module);
    cfg.build(module, function);
    structure.declare(module, &cfg);
    structure.analyze(&mut cfg);
    let blamed = cfg.nodes().rfind(|&node| cfg.label(module, node).offset() <= site.inst.offset);
    let drawing = Drawing { module, cfg: &cfg, structure: &structure, site, blamed };

    let (mut out, name) = (String::new(), module.bare_name(function.id));
    let title = format_args!("{}[{}] in {name}: {}", diagnostic.severity, diagnostic.rule, diagnostic.message);
    drawing.write(&mut out, title).ok()?;
    Some(out)
}

struct Drawing<'a> {
    module: &'a Module<'a>,
    cfg: &'a Cfg,
    structure: &'a Structure,
    site: Arg<'a>,
    /// The block that holds `site`.
    blamed: Option<Node>,
}

const FAULT: &str = "color=red, fontcolor=red, penwidth=2.5";

/// A DOT string that shows a text literally.
fn quoted(text: impl Display) -> impl Display {
    let text = text.to_string().replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    fmt::from_fn(move |out| write!(out, "\"{text}\""))
}

impl Drawing<'_> {
    fn write(&self, out: &mut String, title: impl Display) -> fmt::Result {
        writeln!(out, "digraph {{")?;
        writeln!(out, "  graph [label={}, labelloc=t, fontname=Helvetica];", quoted(title))?;
        writeln!(out, "  node [shape=box, style=filled, fillcolor=white, fontname=Helvetica];")?;
        writeln!(out, "  edge [fontname=Helvetica, fontsize=10];")?;
        self.clusters(out)?;
        for node in self.cfg.nodes() {
            let (merge, terminator) = (self.cfg.merge(self.module, node), self.cfg.terminator(self.module, node));
            for (number, target) in branch_targets(terminator).enumerate() {
                self.edge(out, node, target, "solid", edge_name(terminator, number, target))?;
            }
            if !merge.words.is_empty() {
                self.edge(out, node, merge.arg(0), "dashed", "merge")?;
            }
            if merge.op == Op::LoopMerge {
                self.edge(out, node, merge.arg(1), "dotted", "continue")?;
            }
        }
        writeln!(out, "}}")
    }

    /// Writes each block within the clusters of its constructs.
    fn clusters(&self, out: &mut String) -> fmt::Result {
        // One tree holds the constructs and, numbered after them, the blocks.
        let (mut parents, mut children) = (Graph::default(), Graph::default());
        let constructs = self.structure.constructs.len() as ConstructIndex;
        (0..constructs).for_each(|index| parents.push((index != 0).then_some(self.structure.construct(index).parent)));
        self.cfg.nodes().for_each(|node| parents.push([self.structure.role(node).inner]));
        children.reverse(&parents);
        let mut open = Vec::from([children.edges(0).iter()]);
        while let Some(rest) = open.last_mut() {
            match rest.next() {
                Some(&child) if child >= constructs => self.block(out, child - constructs)?,
                Some(&child) => {
                    let kind = self.structure.construct(child).kind;
                    let style = format_args!("labeljust=l, fontsize=10, style=filled, fillcolor={}", fill(kind));
                    writeln!(out, "  subgraph cluster_{child} {{ graph [label={}, {style}];", quoted(kind.noun()))?;
                    open.push(children.edges(child).iter());
                }
                None => {
                    open.pop();
                    out.push_str(if open.is_empty() { "" } else { "  }\n" });
                }
            }
        }
        Ok(())
    }

    fn block(&self, out: &mut String, node: Node) -> fmt::Result {
        let name = self.module.bare_name(self.cfg.label(self.module, node).id());
        write!(out, "  b{node} [label={}", quoted(name))?;
        let terminator = self.cfg.terminator(self.module, node);
        if self.cfg.successors.edges(node).is_empty() && !terminator.words.is_empty() {
            // The opcode becomes a second line, within the quotes of the label.
            out.pop();
            write!(out, "\\n{terminator}\"")?;
        }
        if self.blamed == Some(node) {
            write!(out, ", {FAULT}")?;
        } else if !self.cfg.dominators.is_reachable(node) {
            write!(out, ", color=gray50, fontcolor=gray50")?;
        }
        writeln!(out, "];")
    }

    fn edge(&self, out: &mut String, from: Node, target: Arg, style: &str, name: impl Display) -> fmt::Result {
        let Some(to) = self.cfg.labelled(target.def()) else { return Ok(()) };
        let is_blamed = (target.inst.offset, target.place) == (self.site.inst.offset, self.site.place);
        let color = match style {
            _ if is_blamed => FAULT,
            "solid" => "color=black",
            _ => "color=gray50, fontcolor=gray50",
        };
        // Only forward edges rank the blocks, so that control runs down the page.
        let ranks = !self.structure.retreats(from, to);
        writeln!(out, "  b{from} -> b{to} [label=\"{name}\", style={style}, {color}, constraint={ranks}];")
    }
}

/// When a terminator takes its target of this number.
fn edge_name<'a>(terminator: Inst<'a>, number: usize, target: Arg<'a>) -> impl Display + 'a {
    fmt::from_fn(move |out| match (terminator.op, number) {
        (Op::BranchConditional, _) => write!(out, "{}", number == 0),
        (Op::Switch, 0) => out.write_str("default"),
        (Op::Switch, _) => {
            let words = (target.place - terminator.number_words()..target.place).rev();
            write!(out, "{}", words.fold(0, |high: u64, place| high << 32 | u64::from(terminator.word(place))))
        }
        _ => Ok(()),
    })
}

fn fill(kind: ConstructKind) -> &'static str {
    match kind {
        ConstructKind::Loop => "aliceblue",
        ConstructKind::Continue => "lavender",
        ConstructKind::Switch => "cornsilk",
        ConstructKind::Case => "ivory",
        ConstructKind::Selection | ConstructKind::Function => "honeydew",
    }
}

#[cfg(test)]
mod tests {
    use crate::{Options, Validator};

    #[test]
    fn marks_the_edge_and_escapes_names() {
        let text = r#"
            OpCapability Shader
            OpCapability Linkage
            OpMemoryModel Logical GLSL450
            OpName %then "a\"]; \\N"
            %void = OpTypeVoid
            %fn = OpTypeFunction %void
            %bool = OpTypeBool
            %yes = OpConstantTrue %bool
            %main = OpFunction %void None %fn
            %entry = OpLabel
            OpSelectionMerge %end None
            OpBranchConditional %yes %then %end
            %then = OpLabel
            OpBranch %then
            %end = OpLabel
            OpReturn
            OpFunctionEnd"#;
        let (options, mut validator) = (Options::default(), Validator::new());
        let assembly = crate::text::assemble(text, options.target).unwrap();
        let report = validator.validate(assembly.words(), &options);
        let draw = |module: &crate::module::Module| super::control_flow_dot(module, &report.diagnostics()[0]);
        let dot = validator.inspect(assembly.words(), &options, None, draw).unwrap();
        assert!(dot.contains(r#"b1 [label="%a\"]; \\N", color=red"#), "{dot}");
        assert!(dot.contains(r#"b1 -> b1 [label="", style=solid, color=red"#), "{dot}");
        assert_eq!(dot.matches("subgraph cluster").count(), 1);
    }
}
