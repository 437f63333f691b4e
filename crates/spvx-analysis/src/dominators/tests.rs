//! Dominance on known shapes, and on random graphs against its definition.

use proptest::collection::vec;
use proptest::prelude::*;
use spvx_ir::Block;

use super::{Dominators, PostDominators};
use crate::cfg::{Cfg, Graph};

type Edges = Vec<(u32, u32)>;

fn block(number: u32) -> Block {
    Block::from_u32(number)
}

fn cfg(nodes: u32, edges: &[(u32, u32)]) -> Cfg {
    let edges: Vec<_> = edges.iter().map(|&(from, to)| (block(from), block(to))).collect();
    Cfg::from_graph(Graph::new(nodes as usize, &edges), block(0))
}

#[test]
fn a_diamond_is_dominated_by_its_top_and_post_dominated_by_its_bottom() {
    let cfg = cfg(4, &[(0, 1), (0, 2), (1, 3), (2, 3)]);
    let (dominators, post) = (Dominators::compute(&cfg), PostDominators::compute(&cfg));
    assert_eq!([0, 1, 3].map(|node| dominators.immediate(block(node))), [None, Some(block(0)), Some(block(0))]);
    assert!(post.post_dominates(block(3), block(0)) && !post.post_dominates(block(1), block(0)));
}

#[test]
fn an_endless_loop_cannot_finish() {
    let post = PostDominators::compute(&cfg(3, &[(0, 1), (1, 1), (0, 2)]));
    assert_eq!([0, 1, 2].map(|node| post.can_finish(block(node))), [true, false, true]);
}

#[test]
fn a_long_chain_of_early_exits_needs_no_stack() {
    const LAST: u32 = 100_000;
    let edges: Edges = (0..LAST - 1).flat_map(|node| [(node, node + 1), (node, LAST)]).collect();
    let dominators = Dominators::compute(&cfg(LAST + 1, &edges));
    assert_eq!(dominators.immediate(block(LAST)), Some(block(0)));
    assert!(dominators.dominates(block(1), block(LAST - 1)));
}

/// Irreducible loops, repeated edges and unreachable nodes included.
fn any_graph() -> impl Strategy<Value = (u32, Edges)> {
    (1..12u32).prop_flat_map(|nodes| (Just(nodes), vec((0..nodes, 0..nodes), 0..3 * nodes as usize)))
}

/// The nodes at the end of some path from `start` that avoids `removed`.
fn reached(edges: &Edges, start: u32, removed: Option<u32>) -> Vec<u32> {
    let (mut found, mut pending) = (Vec::new(), vec![start]);
    while let Some(node) = pending.pop() {
        if Some(node) != removed && !found.contains(&node) {
            found.push(node);
            pending.extend(edges.iter().filter(|&&(from, _)| from == node).map(|&(_, to)| to));
        }
    }
    found
}

proptest! {
    #![proptest_config(spvx_testkit::seeded(500))]

    #[test]
    fn a_dominator_is_what_cuts_a_block_off_from_the_entry((nodes, edges) in any_graph()) {
        let dominators = Dominators::compute(&cfg(nodes, &edges));
        let is_reached = |node, removed| reached(&edges, 0, removed).contains(&node);
        let dominates = |a, b| is_reached(b, None) && !is_reached(b, Some(a));
        for b in 0..nodes {
            prop_assert_eq!(dominators.is_reachable(block(b)), is_reached(b, None));
            for a in 0..nodes {
                prop_assert_eq!(dominators.dominates(block(a), block(b)), dominates(a, b), "{} over {}", a, b);
            }
            let strict: Vec<_> = (0..nodes).filter(|&a| a != b && dominates(a, b)).collect();
            let nearest = strict.iter().find(|&&a| strict.iter().all(|&other| dominates(other, a)));
            prop_assert_eq!(dominators.immediate(block(b)), nearest.copied().map(block));
        }
    }

    #[test]
    fn a_post_dominator_is_what_cuts_a_block_off_from_every_way_out((nodes, edges) in any_graph()) {
        let post = PostDominators::compute(&cfg(nodes, &edges));
        let is_way_out = |&node: &u32| edges.iter().all(|&(from, _)| from != node);
        let finishes = |node, removed| reached(&edges, node, removed).iter().any(is_way_out);
        for b in reached(&edges, 0, None) {
            prop_assert_eq!(post.can_finish(block(b)), finishes(b, None));
            for a in 0..nodes {
                let expected = finishes(b, None) && !finishes(b, Some(a));
                prop_assert_eq!(post.post_dominates(block(a), block(b)), expected, "{} over {}", a, b);
            }
        }
    }
}
