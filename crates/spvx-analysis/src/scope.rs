//! Lexical scopes of a structured function, and where to declare what is used in them.
//!
//! Dominance is wider than lexical scope: a value of a loop's body may be used after the loop or in its continuing
//! section. So a declaration goes in the innermost scope that holds all its uses. A variable that carries state
//! between iterations goes outside every loop. Positions are indices into the function's body.

use spvx_ir::{Effects, Flags, Module, Op, Value};

use crate::assignment;

/// Past this distance between its first and last use, a variable is assumed to carry state, which is always safe.
const MAX_TRACED: u32 = 2048;
/// The most instructions that `passes_again` examines between a write and the end of its loop.
const MAX_STEP: usize = 8;
const NONE: u32 = u32::MAX;

/// An arm, a case, a loop's body or its continuing section, or the function.
#[derive(Clone, Copy, Debug)]
struct Scope {
    parent: u32,
    /// The position of the instruction that opens the scope's construct.
    construct: u32,
    end: u32,
    /// The index in `Scopes::loops` of the innermost loop around the scope, or `NONE`.
    innermost_loop: u32,
    /// Whether it is a continuing section. That is printed in a loop's header, where nothing can be declared.
    is_continuing: bool,
}

impl Scope {
    const FUNCTION: Self = Self { parent: NONE, construct: 0, end: NONE, innermost_loop: NONE, is_continuing: false };
}

#[derive(Clone, Copy, Debug)]
struct LoopSpan {
    parent: u32,
    start: u32,
    end: u32,
}

/// Where a declaration goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// With the statement that first assigns it.
    AtFirstUse,
    /// On its own, before the statement or construct at this position.
    Before(u32),
}

/// The scopes and loops of one function. Its memory is reused from one function to the next.
#[derive(Clone, Debug, Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    loops: Vec<LoopSpan>,
    /// The scope of each position. A construct's own markers belong to the scope around it.
    at: Vec<u32>,
}

impl Scopes {
    pub fn compute(&mut self, module: &Module, body: &[Value]) {
        self.scopes.clear();
        self.loops.clear();
        self.at.clear();
        // Straight code needs no tables.
        if !module.ops.contains_any(&[Op::If, Op::Switch, Op::Loop, Op::Once]) {
            return;
        }
        let mut markers = module.markers(body).skip_while(|&(_, inst)| !module.op(inst).opens_construct()).peekable();
        if markers.peek().is_none() {
            return;
        }
        self.at.reserve(body.len());
        self.scopes.reserve(32);
        self.scopes.push(Scope::FUNCTION);
        let mut current = 0;
        for (position, op) in markers.map(|(position, inst)| (position as u32, module.op(inst))) {
            self.at.resize(position as usize, current);
            let scope = self.scopes[current as usize];
            let mut owner = current;
            match op {
                Op::If | Op::Switch | Op::Loop | Op::Once => {
                    let mut inner = Scope { parent: current, construct: position, is_continuing: false, ..scope };
                    if op == Op::Loop {
                        inner.innermost_loop = self.loops.len() as u32;
                        self.loops.push(LoopSpan { parent: scope.innermost_loop, start: position, end: NONE });
                    }
                    current = self.add(inner);
                }
                Op::Else | Op::Case | Op::Continuing | Op::End => {
                    self.scopes[current as usize].end = position;
                    owner = scope.parent;
                    current = if op == Op::End {
                        owner
                    } else {
                        self.add(Scope { is_continuing: op == Op::Continuing, ..scope })
                    };
                    if op == Op::End && module.op(body[scope.construct as usize]) == Op::Loop {
                        self.loops[scope.innermost_loop as usize].end = position;
                    }
                }
                _ => {}
            }
            self.at.push(owner);
        }
        self.at.resize(body.len(), current);
    }

    fn add(&mut self, scope: Scope) -> u32 {
        self.scopes.push(scope);
        self.scopes.len() as u32 - 1
    }

    #[inline]
    fn scope_at(&self, position: u32) -> Scope {
        self.at.get(position as usize).map_or(Scope::FUNCTION, |&scope| self.scopes[scope as usize])
    }

    /// The loops around a position, innermost first.
    fn loops_at(&self, position: u32) -> impl Iterator<Item = &LoopSpan> {
        let get = |index: u32| self.loops.get(index as usize);
        std::iter::successors(get(self.scope_at(position).innermost_loop), move |span| get(span.parent))
    }

    /// The statement that holds `first`, in the innermost scope that holds `last` as well.
    fn statement_around(&self, first: u32, last: u32) -> u32 {
        let mut statement = first;
        loop {
            let scope = self.scope_at(statement);
            if last < scope.end && !scope.is_continuing {
                return statement;
            }
            statement = scope.construct;
        }
    }

    /// Where to declare a value that is defined at `first` and last used at `last`.
    #[inline]
    pub fn place_value(&self, first: u32, last: u32) -> Placement {
        match self.statement_around(first, last) {
            statement if statement == first => Placement::AtFirstUse,
            statement => Placement::Before(statement),
        }
    }

    /// Where to declare a variable that is first and last used at the positions `uses`. `assigned_first` says that the
    /// first use does nothing but store to the whole variable.
    pub fn place_variable(
        &self,
        module: &Module,
        body: &[Value],
        variable: Value,
        uses: (u32, u32),
        assigned_first: bool,
    ) -> Placement {
        let statement = self.statement_around(uses.0, uses.1);
        if statement == uses.0 && assigned_first {
            return Placement::AtFirstUse;
        }
        let carries_state = || {
            let code = &body[statement as usize..=uses.1 as usize];
            !module.has(variable, Flags::TEMPORARY)
                && (uses.1 - statement > MAX_TRACED || assignment::trace(module, code, variable).reads_old_value)
        };
        Placement::Before(
            self.loops_at(statement).last().filter(|_| carries_state()).map_or(statement, |span| span.start),
        )
    }

    /// The position up to which a value defined at `first` must stay intact. If its last use is in a loop that starts
    /// after `first`, that is the loop's end.
    #[inline]
    pub fn live_until(&self, first: u32, last_use: u32) -> u32 {
        self.loops_at(last_use).take_while(|span| span.start > first).last().map_or(last_use, |span| span.end)
    }

    /// Whether every path from `write` to a use of the value defined at `first` computes that value again. It does if
    /// both positions are in one loop, the last use is after that loop, and the rest of the trip after `write` is a few
    /// straight instructions that use no earlier value.
    pub fn passes_again(&self, module: &Module, body: &[Value], first: u32, write: u32, last_use: u32) -> bool {
        let Some(span) = self.loops_at(write).next().filter(|span| span.start < first && span.end < last_use) else {
            return false;
        };
        let rest = &body[write as usize + 1..span.end as usize];
        let stands_alone = |&inst: &Value| {
            (module.op(inst) == Op::Continuing || !module.op(inst).has(Effects::CONTROL))
                && module.args(inst).iter().all(|arg| module.is_unplaced(*arg) || rest.contains(arg))
        };
        rest.len() <= MAX_STEP && rest.iter().all(stands_alone)
    }
}

#[cfg(test)]
mod tests;
