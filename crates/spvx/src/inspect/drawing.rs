//! A function's control flow graph as SVG, laid out by `dagre`.

use std::fmt::{self, Formatter};

use dagre::graph::{Graph, GraphOptions};
use dagre::{EdgeLabel, LayoutOptions, NodeLabel};
use html_escape::encode_text;
use spvx_analysis::cfg::{self, Cfg};
use spvx_ir::Block;

use super::{Edge, Function, Inspection};

/// The limits of what is drawn. The layout recurses over the blocks, and its time grows with the square of the number
/// of levels that the edges cross.
const MAX_BLOCKS: usize = 400;
const MAX_CROSSED_LEVELS: usize = 2500;
/// The width of a character in the 11-pixel monospace font that the style sheet asks for.
const CHARACTER_WIDTH: f64 = 6.65;
const LINE_HEIGHT: f64 = 14.0;
const PADDING: f64 = 6.0;

pub(super) fn can_draw(function: &Function) -> bool {
    (1..=MAX_BLOCKS).contains(&function.blocks.len()) && crossed_levels(function) <= MAX_CROSSED_LEVELS
}

/// How many levels the edges cross in all, if each block lies one level below its lowest predecessor.
fn crossed_levels(function: &Function) -> usize {
    let (count, block) = (function.blocks.len(), |index: usize| Block::from_u32(index as u32));
    let mut all: Vec<_> = edges(function).map(|(from, _, edge)| (block(from), block(edge.to))).collect();
    all.extend((0..count).rev().map(|index| (block(count), block(index))));
    let cfg = Cfg::from_graph(cfg::Graph::new(count + 1, &all), block(count));
    let mut levels = vec![0usize; count + 1];
    for &to in cfg.order() {
        let above = cfg.predecessors(to).iter().map(|from| levels[from.as_u32() as usize]).max();
        levels[to.as_u32() as usize] = above.unwrap_or(0) + 1;
    }
    edges(function).map(|(from, _, edge)| levels[from].abs_diff(levels[edge.to])).sum()
}

fn width(text: &str) -> f64 {
    text.chars().count() as f64 * CHARACTER_WIDTH
}

/// Each edge, after the index of its source block and a name that tells it from parallel edges.
fn edges(function: &Function) -> impl Iterator<Item = (usize, &'static str, &Edge)> {
    let all =
        function.blocks.iter().enumerate().flat_map(|(from, block)| block.edges.iter().map(move |edge| (from, edge)));
    all.map(|(from, edge)| {
        let name = match (edge.is_declared, edge.label.as_str()) {
            (false, _) => "branch",
            (true, "merge") => "merge",
            (true, _) => "continue",
        };
        (from, name, edge)
    })
}

fn lay_out(function: &Function, excerpts: &[Vec<String>]) -> Graph<NodeLabel, EdgeLabel> {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: false });
    for (index, (block, lines)) in function.blocks.iter().zip(excerpts).enumerate() {
        let widest = lines.iter().chain([&block.name]).map(|line| width(line)).fold(0.0, f64::max);
        let height = (lines.len() + 1) as f64 * LINE_HEIGHT + 2.0 * PADDING;
        graph.set_node(
            index.to_string(),
            Some(NodeLabel { width: widest + 2.0 * PADDING, height, ..NodeLabel::default() }),
        );
    }
    for (from, name, edge) in edges(function) {
        let label = EdgeLabel {
            width: width(&edge.label),
            height: if edge.label.is_empty() { 0.0 } else { LINE_HEIGHT },
            label_offset: 4.0,
            weight: if edge.is_declared { 1 } else { 4 },
            ..EdgeLabel::default()
        };
        graph.set_edge(from.to_string(), edge.to.to_string(), Some(label), Some(name));
    }
    let spacing = LayoutOptions {
        nodesep: 24.0,
        ranksep: 28.0,
        edgesep: 14.0,
        marginx: 8.0,
        marginy: 8.0,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(spacing));
    graph
}

pub(super) fn draw(f: &mut Formatter<'_>, inspection: &Inspection, function: &Function) -> fmt::Result {
    let excerpts: Vec<_> = function.blocks.iter().map(|block| inspection.excerpt(block)).collect();
    let graph = lay_out(function, &excerpts);
    let nodes: Vec<&NodeLabel> = (0..excerpts.len()).filter_map(|index| graph.node(&index.to_string())).collect();
    let routes: Vec<_> = edges(function)
        .filter_map(|(from, name, edge)| {
            Some((graph.edge(&from.to_string(), &edge.to.to_string(), Some(name))?, name, edge))
        })
        .collect();
    let corner = |x: Option<f64>, y: Option<f64>, width: f64, height: f64| {
        (x.unwrap_or(0.0) + width / 2.0, y.unwrap_or(0.0) + height / 2.0)
    };
    let corners = nodes.iter().map(|node| corner(node.x, node.y, node.width, node.height));
    let labels = routes.iter().map(|(route, ..)| corner(route.x, route.y, route.width, route.height));
    let bends = routes.iter().flat_map(|(route, ..)| &route.points).map(|point| (point.x, point.y));
    let (right, bottom) = corners.chain(labels).chain(bends).fold((0.0, 0.0), |(a, b), (x, y)| (x.max(a), y.max(b)));
    let (right, bottom) = (right + PADDING, bottom + PADDING);
    // The drawing shrinks to fit its column, but only as far as it stays readable.
    writeln!(
        f,
        r#"<svg viewBox="0 0 {right:.0} {bottom:.0}" style="min-width: {:.0}px; max-width: {right:.0}px">"#,
        right * 0.7
    )?;

    for (route, class, edge) in routes {
        let points: Vec<_> = route.points.iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
        write!(f, r#"<g class="{class}"><polyline points="{}"/>"#, points.join(" "))?;
        if let (Some(x), Some(y)) = (route.x, route.y) {
            write!(
                f,
                r#"<text x="{:.1}" y="{:.1}">{}</text>"#,
                x - route.width / 2.0,
                y + 4.0,
                encode_text(&edge.label)
            )?;
        }
        writeln!(f, "</g>")?;
    }
    for ((block, lines), node) in function.blocks.iter().zip(&excerpts).zip(nodes) {
        let (left, top) = corner(node.x, node.y, -node.width, -node.height);
        let class = if block.is_reachable { "block" } else { "block unreachable" };
        write!(f, r##"<a href="#w{}" class="{class}">"##, inspection.listing[block.lines.start].offset)?;
        write!(
            f,
            r#"<rect x="{left:.1}" y="{top:.1}" width="{:.1}" height="{:.1}" rx="4"/>"#,
            node.width, node.height
        )?;
        for (row, line) in (1..).zip([&block.name].into_iter().chain(lines)) {
            let (x, y) = (left + PADDING, top + PADDING + f64::from(row) * LINE_HEIGHT - 3.0);
            write!(f, r#"<text x="{x:.1}" y="{y:.1}">{}</text>"#, encode_text(line))?;
        }
        writeln!(f, "</a>")?;
    }
    writeln!(f, "</svg>")
}
