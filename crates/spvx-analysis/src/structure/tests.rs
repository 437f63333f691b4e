//! The shapes that common control flow takes, and random control flow against a direct walk of its CFG.

mod generate;
mod interpret;

use proptest::collection::vec;
use proptest::prelude::*;
use spvx_ir::{ErrorKind, Result};
use spvx_testkit::Fixture;

use super::{Node, Regions};
use crate::cfg::Cfg;
use crate::dominators::Dominators;

fn regions(fixture: &Fixture) -> Result<Regions> {
    let cfg = Cfg::compute(&fixture.module, fixture.main());
    Regions::compute(&fixture.module, fixture.main(), &cfg, &Dominators::compute(&cfg))
}

/// The tree on one line, without its copies or the constructs that only exist to be left and never are.
fn outline(code: &str) -> String {
    let fixture = Fixture::blocks("", code);
    let labels = code.lines().filter_map(|line| Some(line.split_once(" = OpLabel")?.0.trim())).chain(["%entry"]);
    let name = |block| &labels.clone().find(|name| fixture.block(name) == block).unwrap()[1..];
    let regions = regions(&fixture).unwrap();
    let (mut words, mut shown) = (Vec::new(), Vec::new());
    for &node in &regions.nodes {
        let word = match node {
            Node::Code(block) => name(block),
            Node::Copies { .. } => "",
            Node::If { negated: false, .. } => "if {",
            Node::If { negated: true, .. } => "unless {",
            Node::Else => "} else {",
            Node::Loop { .. } => "loop {",
            Node::Continuing => "} continuing {",
            Node::Switch { .. } => "switch {",
            Node::Case(_) => "case:",
            Node::Once(label) if regions.is_exited(label) => "once {",
            Node::Once(_) => "",
            Node::End if shown.pop() == Some(true) => "}",
            Node::End => "",
            Node::Exit(_) => "exit",
            Node::Continue(_) => "continue",
        };
        shown.extend(interpret::opened(node).map(|_| !word.is_empty()));
        words.extend(word.split_whitespace());
    }
    words.join(" ")
}

#[test]
fn a_diamond_is_an_if_with_an_else() {
    let code = "OpSelectionMerge %after None  OpBranchConditional %c %yes %no
        %after = OpLabel  OpReturn
        %no = OpLabel  OpBranch %after
        %yes = OpLabel  OpBranch %after";
    assert_eq!(outline(code), "entry if { yes } else { no } after");
}

#[test]
fn an_empty_first_arm_negates_the_condition() {
    let code = "OpSelectionMerge %after None  OpBranchConditional %c %after %no
        %no = OpLabel  OpBranch %after
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry unless { no } after");
}

#[test]
fn a_declared_merge_stays_outside_even_if_one_arm_alone_reaches_it() {
    let code = "OpSelectionMerge %after None  OpBranchConditional %c %yes %no
        %yes = OpLabel  OpReturn
        %no = OpLabel  OpBranch %after
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry if { yes } else { no } after");
}

#[test]
fn the_body_of_a_tested_loop_is_not_nested_under_its_test() {
    let code = "OpBranch %test
        %test = OpLabel  OpLoopMerge %after %step None  OpBranchConditional %c %body %after
        %body = OpLabel  OpBranch %step
        %step = OpLabel  OpBranch %test
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry loop { test unless { exit } body } continuing { step } after");
}

/// Moved out of the loop, `%work` would run with other lanes active.
#[test]
fn work_before_a_break_stays_in_the_loop() {
    let code = "OpBranch %header
        %header = OpLabel  OpLoopMerge %after %step None  OpBranch %test
        %test = OpLabel  OpSelectionMerge %skip None  OpBranchConditional %c %work %skip
        %work = OpLabel  OpBranch %after
        %skip = OpLabel  OpBranch %step
        %step = OpLabel  OpBranch %header
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry loop { header test if { work exit } skip } continuing { step } after");
}

#[test]
fn a_header_may_be_its_own_continue_target() {
    let code = "OpBranch %only
        %only = OpLabel  OpLoopMerge %after %only None  OpBranchConditional %c %only %after
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry loop { only unless { exit } } after");
}

#[test]
fn a_case_stands_before_the_one_that_it_falls_into() {
    let code = "OpSelectionMerge %after None  OpSwitch %n %other 1 %one 2 %two
        %one = OpLabel  OpBranch %after
        %two = OpLabel  OpBranch %after
        %other = OpLabel  OpBranch %one
        %after = OpLabel  OpReturn";
    assert_eq!(outline(code), "entry switch { case: two exit case: other case: one exit } after");
}

#[test]
fn a_cycle_with_no_loop_header_is_refused_at_its_branch() {
    let fixture = Fixture::blocks("", "OpBranch %a  %a = OpLabel OpBranch %b  %b = OpLabel %back = OpBranch %a");
    let error = regions(&fixture).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::Invalid, fixture.offset("%back")));
}

#[test]
fn deep_nesting_needs_no_stack() {
    const DEPTH: usize = 5000;
    let level = |n: usize| {
        format!(
            "%in{n} = OpLabel  OpSelectionMerge %out{next} None  OpBranchConditional %c %in{next} %out{next}
             %out{next} = OpLabel  OpBranch %out{n} ",
            next = n + 1
        )
    };
    let levels: String = (0..DEPTH).map(level).collect();
    let code = format!("OpBranch %in0 {levels} %in{DEPTH} = OpLabel OpBranch %out{DEPTH}  %out0 = OpLabel OpReturn");
    let regions = regions(&Fixture::blocks("", &code)).unwrap();
    assert_eq!(regions.nodes.iter().filter(|node| matches!(node, Node::If { .. })).count(), DEPTH);
}

proptest! {
    #![proptest_config(spvx_testkit::seeded(500))]

    #[test]
    fn the_tree_runs_the_same_blocks_as_the_cfg(code in generate::code(), runs in vec(vec(any::<u8>(), 1..40), 8)) {
        let fixture = Fixture::blocks("", &code);
        let regions = regions(&fixture).map_err(|error| TestCaseError::fail(error.to_string()))?;

        let mut placed: Vec<_> =
            regions.nodes.iter().filter_map(|&node| if let Node::Code(block) = node { Some(block) } else { None }).collect();
        let mut reachable = Cfg::compute(&fixture.module, fixture.main()).order().to_vec();
        placed.sort();
        reachable.sort();
        prop_assert_eq!(placed, reachable);

        for decisions in &runs {
            let run = interpret::Run { module: &fixture.module, function: fixture.main(), decisions };
            prop_assert_eq!(run.through_regions(&regions), run.through_cfg());
        }
    }
}
