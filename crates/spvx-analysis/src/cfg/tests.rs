//! Edges, their order and their reversal.

use spvx_ir::Block;
use spvx_testkit::Fixture;

use super::Cfg;

fn graph(code: &str) -> (Fixture, Cfg) {
    let fixture = Fixture::blocks("", code);
    let cfg = Cfg::compute(&fixture.module, fixture.main());
    (fixture, cfg)
}

fn blocks(fixture: &Fixture, names: &str) -> Vec<Block> {
    names.split(' ').map(|name| fixture.block(name)).collect()
}

#[test]
fn the_order_follows_the_edges_and_not_the_text() {
    let (fixture, cfg) = graph(
        "OpSelectionMerge %merge None  OpBranchConditional %c %then %else
         %merge = OpLabel  OpReturn
         %else = OpLabel  OpBranch %merge
         %then = OpLabel  OpBranch %merge",
    );
    assert_eq!(cfg.order(), blocks(&fixture, "%entry %then %else %merge"));
    assert_eq!(cfg.predecessors(fixture.block("%merge")), blocks(&fixture, "%then %else"));
}

#[test]
fn merge_declarations_and_unreachable_blocks_add_no_edges() {
    let (fixture, cfg) = graph(
        "OpBranch %header
         %header = OpLabel  OpLoopMerge %merge %next None  OpBranch %body
         %body = OpLabel  OpReturn
         %next = OpLabel  OpBranch %header
         %merge = OpLabel  OpUnreachable",
    );
    assert_eq!((cfg.block_count(), cfg.order()), (5, &blocks(&fixture, "%entry %header %body")[..]));
    assert_eq!(cfg.predecessors(fixture.block("%header")), blocks(&fixture, "%entry"));
    assert_eq!(cfg.predecessors(fixture.block("%merge")), []);
}

#[test]
fn a_target_that_is_named_twice_is_one_edge() {
    let (fixture, cfg) = graph(
        "OpSelectionMerge %merge None  OpSwitch %n %merge 1 %case 2 %merge 3 %case
         %case = OpLabel  OpBranchConditional %c %merge %merge
         %merge = OpLabel  OpReturn",
    );
    assert_eq!(cfg.successors(fixture.block("%entry")), blocks(&fixture, "%merge %case"));
    assert_eq!(cfg.predecessors(fixture.block("%merge")), blocks(&fixture, "%entry %case"));
}

#[test]
fn the_reversed_graph_starts_from_every_way_out() {
    let (fixture, cfg) = graph(
        "OpSelectionMerge %return None  OpBranchConditional %c %kill %return
         %kill = OpLabel  OpKill
         %return = OpLabel  OpReturn
         %dead = OpLabel  OpReturn",
    );
    let reversed = cfg.reversed();
    assert_eq!(reversed.successors(reversed.order()[0]), blocks(&fixture, "%kill %return"));
    assert_eq!(reversed.successors(fixture.block("%kill")), blocks(&fixture, "%entry"));
}
