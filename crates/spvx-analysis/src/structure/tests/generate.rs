//! Random structured control flow, as the text of a function's blocks in a random order.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

#[derive(Clone, Debug)]
enum Statement {
    Plain,
    Return,
    /// Each index picks among the places that can be jumped to from here.
    Jump(Index),
    JumpIf {
        place: Index,
        negated: bool,
    },
    JumpEither(Index, Index),
    /// `declared`: it has a merge instruction.
    If {
        arms: [Vec<Statement>; 2],
        declared: bool,
    },
    /// Without `continuing`, the header is its own continue target. `tests` are at the header and at the back edge.
    Loop {
        body: Vec<Statement>,
        continuing: Option<Vec<Statement>>,
        tests: [bool; 2],
    },
    /// Each case says whether it falls into the next. `extra` is the target of one more label.
    Switch {
        cases: Vec<(Vec<Statement>, bool)>,
        default: Index,
        extra: Index,
    },
}

fn statement() -> impl Strategy<Value = Statement> {
    let leaf = prop_oneof![
        4 => Just(Statement::Plain),
        1 => Just(Statement::Return),
        2 => any::<Index>().prop_map(Statement::Jump),
        5 => any::<(Index, bool)>().prop_map(|(place, negated)| Statement::JumpIf { place, negated }),
        1 => any::<(Index, Index)>().prop_map(|(first, second)| Statement::JumpEither(first, second)),
    ];
    leaf.prop_recursive(4, 64, 3, |inner| {
        let list = || vec(inner.clone(), 0..3);
        prop_oneof![
            ([list(), list()], prop::bool::weighted(0.8)).prop_map(|(arms, declared)| Statement::If { arms, declared }),
            (list(), prop::option::weighted(0.8, list()), any::<[bool; 2]>())
                .prop_map(|(body, continuing, tests)| Statement::Loop { body, continuing, tests }),
            (vec((list(), any::<bool>()), 0..4), any::<(Index, Index)>())
                .prop_map(|(cases, (default, extra))| Statement::Switch { cases, default, extra }),
        ]
    })
}

/// What follows the label of the entry block.
pub fn code() -> impl Strategy<Value = String> {
    (vec(statement(), 1..4), vec(any::<u8>(), 16)).prop_map(|(statements, ranks)| {
        let mut writer = Writer { blocks: Vec::new() };
        let first = writer.block();
        let last = writer.list(&statements, first, &[]);
        writer.blocks[last] = "OpReturn".into();
        let mut blocks: Vec<_> = writer.blocks.iter().enumerate().collect();
        blocks.sort_by_key(|&(number, _)| ranks[number % ranks.len()]);
        let texts: String = blocks.iter().map(|(number, text)| format!("  %b{number} = OpLabel {text}")).collect();
        format!("OpBranch %b{first}{texts}")
    })
}

struct Writer {
    /// The merge instruction and the terminator of each block.
    blocks: Vec<String>,
}

fn branch(to: usize) -> String {
    format!("OpBranch %b{to}")
}

fn conditional(accept: usize, reject: usize) -> String {
    format!("OpBranchConditional %c %b{accept} %b{reject}")
}

impl Writer {
    fn block(&mut self) -> usize {
        self.blocks.push(String::new());
        self.blocks.len() - 1
    }

    /// Writes from block `at` on, and gives the block that is left open. `places` may be jumped to.
    fn list(&mut self, statements: &[Statement], at: usize, places: &[usize]) -> usize {
        statements.iter().fold(at, |at, statement| self.statement(statement, at, places))
    }

    /// The first block of `statements`, which end by going to `next`.
    fn arm(&mut self, statements: &[Statement], next: usize, places: &[usize]) -> usize {
        let first = self.block();
        let last = self.list(statements, first, places);
        self.blocks[last] = branch(next);
        first
    }

    fn statement(&mut self, statement: &Statement, at: usize, places: &[usize]) -> usize {
        let after = self.block();
        let pick = |index: &Index| if places.is_empty() { after } else { *index.get(places) };
        self.blocks[at] = match statement {
            Statement::Plain => branch(after),
            Statement::Return => "OpReturn".into(),
            Statement::Jump(place) => branch(pick(place)),
            Statement::JumpIf { place, negated: false } => conditional(pick(place), after),
            Statement::JumpIf { place, negated: true } => conditional(after, pick(place)),
            Statement::JumpEither(first, second) => conditional(pick(first), pick(second)),
            Statement::If { arms, declared } => {
                // SPIR-V lets a construct be left only for a block that some merge instruction declares.
                let inner = [places, declared.then_some(after).as_slice()].concat();
                let [accept, reject] =
                    arms.each_ref().map(|arm| if arm.is_empty() { after } else { self.arm(arm, after, &inner) });
                let merge = if *declared { format!("OpSelectionMerge %b{after} None ") } else { String::new() };
                merge + &conditional(accept, reject)
            }
            Statement::Loop { body, continuing, tests } => {
                branch(self.cycle(body, continuing.as_deref(), *tests, after))
            }
            Statement::Switch { cases, default, extra } => self.switch(cases, [default, extra], after, places),
        };
        after
    }

    /// Gives the header. No jump leaves two loops, or a continue construct.
    fn cycle(&mut self, body: &[Statement], continuing: Option<&[Statement]>, tests: [bool; 2], merge: usize) -> usize {
        let header = self.block();
        let back_edge = if tests[1] { conditional(header, merge) } else { branch(header) };
        let first = self.block();
        let last = self.list(continuing.unwrap_or(body), first, &[]);
        self.blocks[last] = back_edge.clone();
        let enter = |to| if tests[0] { conditional(to, merge) } else { branch(to) };
        let (target, terminator) = match (continuing, body) {
            (None, []) => (header, back_edge),
            (None, _) => (header, branch(first)),
            (Some(_), []) => (first, enter(first)),
            (Some(_), _) => (first, enter(self.arm(body, first, &[merge, first]))),
        };
        self.blocks[header] = format!("OpLoopMerge %b{merge} %b{target} None {terminator}");
        header
    }

    fn switch(
        &mut self,
        cases: &[(Vec<Statement>, bool)],
        picks: [&Index; 2],
        merge: usize,
        places: &[usize],
    ) -> String {
        let mut targets = vec![merge];
        for (statements, falls) in cases.iter().rev() {
            let next = if *falls { targets[0] } else { merge };
            targets.insert(0, self.arm(statements, next, &[places, &[merge, next]].concat()));
        }
        let [default, extra] = picks.map(|index| *index.get(&targets));
        let mut labelled: Vec<_> = targets.into_iter().filter(|&to| to != default && to != merge).collect();
        labelled.push(extra);
        let labels: String = labelled.iter().enumerate().map(|(value, to)| format!(" {value} %b{to}")).collect();
        format!("OpSelectionMerge %b{merge} None OpSwitch %n %b{default}{labels}")
    }
}
